from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from loomworks.errors import Invalid
from loomworks.limits import REASON_LIMIT
from loomworks.record.access import Access, Right
from loomworks.web.pages import actor_of, project_page, valid_data
from rooms.archive.decisions.erasing import erase
from rooms.archive.decisions.importing import import_project
from rooms.archive.downloads import archive_download, notes_download
from rooms.archive.erasure.preview import preview_erasure
from rooms.archive.erasure.survey import Choices, Target
from rooms.memory.selectors import current_version, get_assertion, get_source

ERASED = "Erased. The record keeps who did it, when and why."
STILL_ERASING = "Nobody can read it now. The search for its copies carries on in the background."


class EraseForm(forms.Form):
    reason = forms.CharField(label="Why", max_length=REASON_LIMIT, help_text="Kept in the record, with your name.")
    confirmation = forms.CharField(widget=forms.TextInput({"autocomplete": "off"}))


class ImportForm(forms.Form):
    archive = forms.FileField(label="Project archive", widget=forms.FileInput({"accept": ".zip"}))


@project_page(Right.READ)
def project(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "archive/project.html", {"access": access})


@project_page(Right.MANAGE)
def export(request: HttpRequest, access: Access) -> FileResponse:
    return archive_download(access.engagement)


@project_page(Right.READ)
def notes_file(request: HttpRequest, access: Access, form: str) -> FileResponse:
    return notes_download(access.engagement, form)


@require_http_methods(["GET", "POST"])
def import_page(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        return render(request, "archive/import.html", {"form": ImportForm()})
    archive = valid_data(ImportForm(request.POST, request.FILES))["archive"]
    engagement = import_project(archive=archive, actor=actor_of(request))
    messages.success(request, "Imported, and its record is whole. You are its Operator.")
    return redirect("memory:room", engagement.id)


@project_page(Right.MANAGE, "GET", "POST")
def erase_note(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    note = get_assertion(engagement=access.engagement, assertion_id=assertion_id)
    return _erase_page(request, access, note, title=f"note {note}", note=current_version(note))


@project_page(Right.MANAGE, "GET", "POST")
def erase_source(request: HttpRequest, access: Access, source_id: UUID) -> HttpResponse:
    source = get_source(engagement=access.engagement, source_id=source_id)
    return _erase_page(request, access, source, title=source.name, source=source)


@project_page(Right.MANAGE, "GET", "POST")
def erase_project(request: HttpRequest, access: Access) -> HttpResponse:
    return _erase_page(request, access, access.engagement, title=access.engagement.name)


def _erase_page(request: HttpRequest, access: Access, target: Target, **about: Any) -> HttpResponse:
    asked: dict[str, Any] = {"engagement": access.engagement, "actor": access.actor, "target": target}
    choices = _choices(request) if request.method == "POST" else Choices()
    secrets = "\n".join(choices.secrets)
    # Nothing goes for a secret whose reach the Operator has not seen.
    unseen = secrets.split() != request.POST.get("previewed", "").split()
    if request.method == "POST" and "preview" not in request.POST and not unseen:
        erased = erase(**asked, choices=choices, **valid_data(EraseForm(request.POST)))
        messages.success(request, ERASED if erased.finished else STILL_ERASING)
        return redirect("/") if target == access.engagement else redirect("memory:room", access.engagement.id)
    preview = preview_erasure(**asked, choices=choices)
    form = EraseForm(initial=request.POST.dict())
    form.fields["confirmation"].label = f"Type “{preview.confirmation}” to confirm"
    context = {"access": access, "form": form, "preview": preview, "choices": choices, "secrets": secrets, **about}
    return render(request, "archive/erase.html", context | {"look_again": unseen and "preview" not in request.POST})


def _choices(request: HttpRequest) -> Choices:
    try:
        offered, ticked = ({UUID(each) for each in request.POST.getlist(name)} for name in ("offered", "also"))
    except ValueError as error:
        raise Invalid("A tick names nothing in the preview. Reload the page.") from error
    return Choices(
        secrets=[line.strip() for line in request.POST.get("secrets", "").splitlines() if line.strip()],
        keys="spare_keys" not in request.POST,
        also=list(ticked),
        keep=list(offered - ticked),
    )
