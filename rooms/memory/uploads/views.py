from collections import Counter
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import trigger_client_event

from loomworks.inference.gateway.calls import has_model
from loomworks.jobs.actions import retry_job
from loomworks.jobs.models import ACTIVE_STATES
from loomworks.record.access import Access, Right
from loomworks.web.pages import file_response, is_htmx, paginate, project_page, valid_data
from rooms.memory.uploads.actions import hold_again, paste_text, upload_files
from rooms.memory.uploads.bundles import FILES
from rooms.memory.uploads.decisions import refile_upload
from rooms.memory.uploads.drops import DropProgress
from rooms.memory.uploads.finding import find_files
from rooms.memory.uploads.models import Change, Filing, Upload
from rooms.memory.uploads.originals.excerpts import MOST_PLACES, excerpt
from rooms.memory.uploads.originals.pages import page_picture
from rooms.memory.uploads.selectors import (
    dismissed_passages,
    get_drop,
    get_upload,
    is_newest,
    left_to_withdraw,
    open_original,
    passages_of,
    saved_from,
    uploads_in,
    uploads_of,
    versions_of,
)

MOST_ROWS_OF_A_DROP = 5
GONE = (Change.REMOVED, Change.LAPSED)


class FilingForm(forms.Form):
    filing = forms.ChoiceField(choices=[(each.value, each.label) for each in (Filing.VERSION, Filing.SEPARATE)])


class FilesForm(forms.Form):
    replaces = forms.UUIDField(required=False)
    shorter_facts = forms.BooleanField(required=False)


class ExcerptForm(forms.Form):
    places = forms.RegexField(rf"^[0-9]{{1,6}}(,[0-9]{{1,6}}){{0,{MOST_PLACES - 1}}}$")


class PasteForm(forms.Form):
    text = forms.CharField(strip=False)
    name = forms.CharField(required=False, max_length=255)
    shorter_facts = forms.BooleanField(required=False)


@project_page(Right.READ)
def index(request: HttpRequest, access: Access) -> HttpResponse:
    context: dict[str, Any] = {"access": access, "has_model": has_model(), "query": request.GET.get("q", "").strip()}
    if context["query"]:
        context["found"] = find_files(engagement=access.engagement, query=context["query"], limit=20)
    else:
        context["page"] = paginate(request, uploads_in(access.engagement))
    return render(request, "uploads/index.html", context)


@project_page(Right.READ)
def panel(request: HttpRequest, access: Access) -> HttpResponse:
    """The Memory room's drop zone, with the files that are still being read."""
    reading = uploads_in(access.engagement).filter(read_at=None, job__state__in=ACTIVE_STATES)[:FILES]
    return render(request, "uploads/panel.html", {"access": access, "has_model": has_model(), **_rows(list(reading))})


@project_page(Right.READ)
def source(request: HttpRequest, access: Access, source_id: UUID) -> HttpResponse:
    """The newest version of the file behind a source. Empty if its notes came some other way."""
    upload = uploads_in(access.engagement).filter(source=source_id).order_by("-number").first()
    return render(request, "uploads/source.html", {"access": access, "upload": upload, **_offers(upload)})


@project_page(Right.ADD, "POST")
def add(request: HttpRequest, access: Access) -> HttpResponse:
    options = valid_data(FilesForm(request.POST))
    files, paths = request.FILES.getlist("file"), request.POST.getlist("path")
    received = upload_files(engagement=access.engagement, actor=access.actor, files=files, paths=paths, **options)
    if options["replaces"]:
        return redirect(received.uploads[0])
    return _received(request, access, received.uploads, received.refusals)


@project_page(Right.ADD, "POST")
def paste(request: HttpRequest, access: Access) -> HttpResponse:
    upload = paste_text(engagement=access.engagement, actor=access.actor, **valid_data(PasteForm(request.POST)))
    return _received(request, access, [upload], [])


def _received(request: HttpRequest, access: Access, uploads: list[Upload], refusals: list[str]) -> HttpResponse:
    if is_htmx(request):
        context = {"access": access, "refusals": refusals, **_rows(uploads)}
        return render(request, "uploads/received.html", context)
    for refusal in refusals:
        messages.error(request, refusal)
    return redirect("uploads:list", access.engagement.id)


def _rows(uploads: list[Upload]) -> dict[str, Any]:
    """A drop of many files is one row, which asks after its progress once for all of them."""
    sizes = Counter(upload.drop for upload in uploads)
    large = [drop for drop, size in sizes.items() if drop and size > MOST_ROWS_OF_A_DROP]
    return {
        "drops": [DropProgress(drop, list(uploads_of(drop))) for drop in large],
        "uploads": [upload for upload in uploads if upload.drop not in large][:20],
    }


@project_page(Right.READ)
def drop_row(request: HttpRequest, access: Access, drop_id: UUID) -> HttpResponse:
    found = get_drop(engagement=access.engagement, drop_id=drop_id)
    progress = DropProgress(found, list(uploads_of(found)))
    response = render(request, "uploads/drop_row.html", {"progress": progress})
    return response if progress.is_reading else _announced(response)


def _announced(response: HttpResponse) -> HttpResponse:
    for event in ("changed", "notes-changed"):
        trigger_client_event(response, event)
    return response


@project_page(Right.DECIDE, "POST")
def refile(request: HttpRequest, access: Access, upload_id: UUID) -> HttpResponse:
    filing = Filing(valid_data(FilingForm(request.POST))["filing"])
    return redirect(refile_upload(engagement=access.engagement, actor=access.actor, upload_id=upload_id, filing=filing))


@project_page(Right.ADD, "POST")
def again(request: HttpRequest, access: Access, upload_id: UUID) -> HttpResponse:
    return redirect(hold_again(engagement=access.engagement, actor=access.actor, upload_id=upload_id))


def _offers(upload: Upload | None) -> dict[str, Any]:
    """What a file's own page needs to know, and a list has no time to ask."""
    if upload is None or upload.state != Upload.State.DONE:
        return {}
    if not is_newest(upload):
        return {"outdated": True}
    counts = {"dismissed": dismissed_passages(upload).count(), "saved": saved_from(upload)}
    return {**counts, "to_withdraw": left_to_withdraw(upload), "counted": True}


@project_page(Right.READ)
def row(request: HttpRequest, access: Access, upload_id: UUID) -> HttpResponse:
    upload = get_upload(engagement=access.engagement, upload_id=upload_id)
    if upload.is_zip and upload.drop:
        progress = DropProgress(upload.drop, list(uploads_of(upload.drop)))
        return _announced(render(request, "uploads/drop_row.html", {"progress": progress}))
    response = render(request, "uploads/row.html", {"access": access, "upload": upload, **_offers(upload)})
    return response if upload.state == Upload.State.PROCESSING else _announced(response)


@project_page(Right.ADD, "POST")
def retry(request: HttpRequest, access: Access, upload_id: UUID) -> HttpResponse:
    upload = get_upload(engagement=access.engagement, upload_id=upload_id)
    if upload.job:
        retry_job(engagement=access.engagement, job=upload.job, actor=access.actor)
    return render(request, "uploads/row.html", {"access": access, "upload": upload})


@project_page(Right.READ)
def detail(request: HttpRequest, access: Access, upload_id: UUID) -> HttpResponse:
    upload = get_upload(engagement=access.engagement, upload_id=upload_id)
    if upload.is_zip and upload.drop:
        return redirect(upload.drop)
    change = request.GET.get("change", "")
    passages = passages_of(upload)
    passages = passages.filter(change=change) if change in Change.values else passages.exclude(change__in=GONE)
    context = {
        "access": access,
        "upload": upload,
        "versions": versions_of(upload)[:50],
        "page": paginate(request, passages),
        "change": change if change in Change.values else "",
        "changes": [(each, upload.counts[each]) for each in Change if each in upload.counts],
        **_offers(upload),
    }
    return render(request, "uploads/detail.html", context)


@project_page(Right.READ)
def original(request: HttpRequest, access: Access, upload_id: UUID) -> FileResponse:
    upload = get_upload(engagement=access.engagement, upload_id=upload_id)
    return file_response(open_original(upload), name=upload.base_name)


@project_page(Right.READ)
def original_excerpt(request: HttpRequest, access: Access, upload_id: UUID) -> HttpResponse:
    upload = get_upload(engagement=access.engagement, upload_id=upload_id)
    runs = excerpt(upload, map(int, valid_data(ExcerptForm(request.GET))["places"].split(",")))
    return render(request, "uploads/excerpt.html", {"upload": upload, "runs": runs})


@project_page(Right.READ)
def original_page(request: HttpRequest, access: Access, upload_id: UUID, number: int) -> FileResponse:
    picture = page_picture(get_upload(engagement=access.engagement, upload_id=upload_id), number)
    return file_response(picture, name=f"page-{number}.png", content_type="image/png", inline=True)
