from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods

from loomworks.limits import REASON_LIMIT
from loomworks.record.access import Access, Right, engagements_of
from loomworks.web.pages import actor_of, project_page, valid_data
from rooms.archive.decisions.erasing import erase
from rooms.archive.decisions.importing import import_project
from rooms.archive.downloads import archive_download, notes_download
from rooms.archive.selectors import Target, moved_copies, notes_repeating, phrase_for
from rooms.memory.selectors import current_version, get_assertion, get_source


class EraseForm(forms.Form):
    reason = forms.CharField(
        label="Why", max_length=REASON_LIMIT, help_text="Kept in the record with your name, so leave the secret out."
    )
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
    shown = current_version(note)
    managed = engagements_of(access.actor.responsible, right=Right.MANAGE)
    moved = [each if managed.contains(each.engagement) else None for each in moved_copies(note)]
    about = {"note": shown, "repeats": notes_repeating(shown), "moved": moved}
    return _erase_page(request, access, note, title=f"note {note}", **about)


@project_page(Right.MANAGE, "GET", "POST")
def erase_source(request: HttpRequest, access: Access, source_id: UUID) -> HttpResponse:
    source = get_source(engagement=access.engagement, source_id=source_id)
    return _erase_page(request, access, source, title=source.name, source=source, notes=source.assertions.count())


@project_page(Right.MANAGE, "GET", "POST")
def erase_project(request: HttpRequest, access: Access) -> HttpResponse:
    return _erase_page(request, access, access.engagement, title=access.engagement.name)


def _erase_page(request: HttpRequest, access: Access, target: Target, **about: Any) -> HttpResponse:
    form = EraseForm(request.POST if request.method == "POST" else None)
    form.fields["confirmation"].label = f"Type “{phrase_for(target)}” to confirm"
    if request.method == "GET":
        return render(request, "archive/erase.html", {"access": access, "form": form, **about})
    erase(engagement=access.engagement, actor=access.actor, target=target, **valid_data(form))
    messages.success(request, "Erased. The record keeps who did it, when and why.")
    return redirect("/") if target == access.engagement else redirect("memory:room", access.engagement.id)
