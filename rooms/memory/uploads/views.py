from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import trigger_client_event

from loomworks.errors import Invalid, Refusal
from loomworks.inference.gateway.calls import has_key
from loomworks.jobs.actions import retry_job
from loomworks.jobs.models import ACTIVE_STATES
from loomworks.record.access import Access, Right
from loomworks.web.pages import file_response, is_htmx, paginate, project_page, valid_data
from rooms.memory.uploads.actions import paste_text, upload_file
from rooms.memory.uploads.finding import find_files
from rooms.memory.uploads.models import Change, Upload
from rooms.memory.uploads.selectors import get_upload, open_original, passages_of, uploads_in, versions_of


class FilesForm(forms.Form):
    replaces = forms.UUIDField(required=False)
    shorter_facts = forms.BooleanField(required=False)


class PasteForm(forms.Form):
    text = forms.CharField(strip=False)
    name = forms.CharField(required=False, max_length=255)
    shorter_facts = forms.BooleanField(required=False)


@project_page(Right.READ)
def index(request: HttpRequest, access: Access) -> HttpResponse:
    context: dict[str, Any] = {"access": access, "has_key": has_key(), "query": request.GET.get("q", "").strip()}
    if context["query"]:
        context["found"] = find_files(engagement=access.engagement, query=context["query"], limit=20)
    else:
        context["page"] = paginate(request, uploads_in(access.engagement))
    return render(request, "uploads/index.html", context)


@project_page(Right.READ)
def panel(request: HttpRequest, access: Access) -> HttpResponse:
    """The Memory room's drop zone, with the files that are still being read."""
    reading = uploads_in(access.engagement).filter(read_at=None, job__state__in=ACTIVE_STATES)[:20]
    return render(request, "uploads/panel.html", {"access": access, "has_key": has_key(), "uploads": reading})


@project_page(Right.READ)
def source(request: HttpRequest, access: Access, source_id: UUID) -> HttpResponse:
    """The newest version of the file behind a source. Empty if its notes came some other way."""
    upload = uploads_in(access.engagement).filter(source=source_id).first()
    return render(request, "uploads/source.html", {"access": access, "upload": upload})


@project_page(Right.ADD, "POST")
def add(request: HttpRequest, access: Access) -> HttpResponse:
    """One bad file never stops the others."""
    options = valid_data(FilesForm(request.POST))
    if not (files := request.FILES.getlist("file")):
        raise Invalid("Choose at least one file.")
    uploads, refusals = [], []
    for file in files:
        try:
            uploads.append(upload_file(engagement=access.engagement, actor=access.actor, file=file, **options))
        except Refusal as refusal:
            if len(files) == 1:
                raise
            refusals.append(refusal.detail)
    if options["replaces"] and uploads:
        return redirect(uploads[0])
    return _received(request, access, uploads, refusals)


@project_page(Right.ADD, "POST")
def paste(request: HttpRequest, access: Access) -> HttpResponse:
    upload = paste_text(engagement=access.engagement, actor=access.actor, **valid_data(PasteForm(request.POST)))
    return _received(request, access, [upload], [])


def _received(request: HttpRequest, access: Access, uploads: list[Upload], refusals: list[str]) -> HttpResponse:
    if is_htmx(request):
        return render(request, "uploads/received.html", {"access": access, "uploads": uploads, "refusals": refusals})
    for refusal in refusals:
        messages.error(request, refusal)
    return redirect("uploads:list", access.engagement.id)


@project_page(Right.READ)
def row(request: HttpRequest, access: Access, upload_id: UUID) -> HttpResponse:
    upload = get_upload(engagement=access.engagement, upload_id=upload_id)
    response = render(request, "uploads/row.html", {"access": access, "upload": upload})
    if upload.state != Upload.State.PROCESSING:
        for event in ("changed", "notes-changed"):
            trigger_client_event(response, event)
    return response


@project_page(Right.ADD, "POST")
def retry(request: HttpRequest, access: Access, upload_id: UUID) -> HttpResponse:
    upload = get_upload(engagement=access.engagement, upload_id=upload_id)
    if upload.job:
        retry_job(engagement=access.engagement, job=upload.job, actor=access.actor)
    return render(request, "uploads/row.html", {"access": access, "upload": upload})


@project_page(Right.READ)
def detail(request: HttpRequest, access: Access, upload_id: UUID) -> HttpResponse:
    upload = get_upload(engagement=access.engagement, upload_id=upload_id)
    change = request.GET.get("change", "")
    passages = passages_of(upload)
    passages = passages.filter(change=change) if change in Change.values else passages.exclude(change=Change.REMOVED)
    context = {
        "access": access,
        "upload": upload,
        "versions": versions_of(upload)[:50],
        "page": paginate(request, passages),
        "change": change if change in Change.values else "",
        "changes": [(each, upload.counts[each]) for each in Change if each in upload.counts],
    }
    return render(request, "uploads/detail.html", context)


@project_page(Right.READ)
def original(request: HttpRequest, access: Access, upload_id: UUID) -> FileResponse:
    upload = get_upload(engagement=access.engagement, upload_id=upload_id)
    return file_response(open_original(upload), name=upload.name)
