from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.errors import Invalid
from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, project_page, valid_data
from rooms.manifestation import actions, selectors
from rooms.manifestation.actions import arranging
from rooms.manifestation.models import Manifestation
from rooms.manifestation.selectors.comparing import differences, earlier_than
from rooms.memory.selectors import tally_of

GROUPS_ON_A_PAGE = 40
NOTES_SHOWN = 3
GROUPS_IN_THE_ROOM = 24


class VersionForm(forms.Form):
    version = forms.IntegerField(min_value=1)


class GroupForm(forms.Form):
    label = forms.CharField(required=False)
    place = forms.IntegerField(required=False, min_value=0)


class MoveForm(forms.Form):
    to = forms.UUIDField(label="Group")
    place = forms.IntegerField(required=False, min_value=0)


class ComparisonForm(forms.Form):
    against = forms.UUIDField(required=False)


@project_page(Right.READ)
def room(request: HttpRequest, access: Access) -> HttpResponse:
    engagement = access.engagement
    selectors.require_rooms(engagement)
    latest = selectors.latest_manifestation(engagement)
    context = {
        "access": access,
        "tally": tally_of(engagement),
        "latest": latest,
        "movement": latest and selectors.movement_since(latest),
        "groups": selectors.groups_of(latest)[:GROUPS_IN_THE_ROOM] if latest else (),
        "previews": selectors.previews_of(engagement)[:10],
        "page": paginate(request, selectors.history_of(engagement), size=20),
    }
    return render(request, "manifestation/room.html", context)


@project_page(Right.READ)
def detail(request: HttpRequest, access: Access, manifestation_id: UUID) -> HttpResponse:
    return render(request, "manifestation/detail.html", _detail(request, access, manifestation_id))


@project_page(Right.READ)
def group(request: HttpRequest, access: Access, manifestation_id: UUID, group_id: UUID) -> HttpResponse:
    return render(request, "manifestation/group.html", _group(request, access, manifestation_id, group_id))


@project_page(Right.READ)
def compare(request: HttpRequest, access: Access, manifestation_id: UUID) -> HttpResponse:
    manifestation = _read(access, manifestation_id)
    earlier = earlier_than(manifestation, valid_data(ComparisonForm(request.GET))["against"])
    ready = selectors.manifestations_of(access.engagement).filter(state=Manifestation.State.READY)
    context = {
        "access": access,
        "manifestation": manifestation,
        "earlier": earlier,
        "others": ready.exclude(id=manifestation.id)[:100],
        "page": paginate(request, differences(earlier, manifestation)),
    }
    return render(request, "manifestation/compare.html", context)


@project_page(Right.WORK, "POST")
def derive(request: HttpRequest, access: Access) -> HttpResponse:
    return redirect(
        actions.snapshot_url(actions.request_manifestation(engagement=access.engagement, actor=access.actor))
    )


@project_page(Right.WORK, "POST")
def preview(request: HttpRequest, access: Access) -> HttpResponse:
    made = actions.request_preview(
        engagement=access.engagement,
        actor=access.actor,
        afresh="afresh" in request.POST,
        grouping=request.POST.get("grouping", ""),
    )
    return redirect(actions.snapshot_url(made))


@project_page(Right.WORK, "POST")
def derive_preview(request: HttpRequest, access: Access, manifestation_id: UUID) -> HttpResponse:
    saved = actions.derive_preview(**_arguments(access, manifestation_id), **valid_data(VersionForm(request.POST)))
    messages.success(request, f"Snapshot {saved.address} is saved.")
    return redirect(actions.snapshot_url(saved))


@project_page(Right.WORK, "POST")
def discard_preview(request: HttpRequest, access: Access, manifestation_id: UUID) -> HttpResponse:
    actions.discard_preview(**_arguments(access, manifestation_id))
    return redirect("manifestation:room", access.engagement.id)


@project_page(Right.WORK, "POST")
def add_group(request: HttpRequest, access: Access, manifestation_id: UUID) -> HttpResponse:
    arranging.add_group(**_arguments(access, manifestation_id), label=request.POST.get("label", ""))
    return _groups_again(request, access, manifestation_id)


@project_page(Right.WORK, "POST")
def change_group(request: HttpRequest, access: Access, manifestation_id: UUID, group_id: UUID) -> HttpResponse:
    changes = {name: value for name, value in valid_data(GroupForm(request.POST)).items() if name in request.POST}
    arranging.change_group(**_arguments(access, manifestation_id), group_id=group_id, **changes)
    return _groups_again(request, access, manifestation_id)


@project_page(Right.WORK, "POST")
def move_notes(request: HttpRequest, access: Access, manifestation_id: UUID, group_id: UUID) -> HttpResponse:
    data = valid_data(MoveForm(request.POST))
    try:
        notes = [UUID(each) for each in request.POST.getlist("notes")]
    except ValueError as error:
        raise Invalid("Those are not notes. Reload the page.") from error
    arguments = _arguments(access, manifestation_id)
    arranging.move_notes(**arguments, assertion_ids=notes, group_id=data["to"], place=data["place"])
    request.path = request.path.removesuffix("/move")  # The pager's links must lead to the page.
    return render(request, "manifestation/notes.html", _group(request, access, manifestation_id, group_id))


def _read(access: Access, manifestation_id: UUID) -> Manifestation:
    return selectors.get_manifestation(engagement=access.engagement, manifestation_id=manifestation_id)


def _arguments(access: Access, preview_id: UUID) -> dict[str, Any]:
    return {"engagement": access.engagement, "actor": access.actor, "preview_id": preview_id}


def _about(access: Access, manifestation: Manifestation) -> dict[str, Any]:
    arrangeable = access.can_work and manifestation.state == Manifestation.State.PREVIEW
    return {"access": access, "manifestation": manifestation, "arrangeable": arrangeable}


def _detail(request: HttpRequest, access: Access, manifestation_id: UUID) -> dict[str, Any]:
    manifestation = _read(access, manifestation_id)
    groups = selectors.groups_with_notes(manifestation, first=NOTES_SHOWN)
    return _about(access, manifestation) | {
        "movement": selectors.movement_since(manifestation),
        "page": paginate(request, groups, count=manifestation.group_count, size=GROUPS_ON_A_PAGE),
    }


def _groups_again(request: HttpRequest, access: Access, manifestation_id: UUID) -> HttpResponse:
    request.path = request.path.partition("/groups")[0]  # The pager's links must lead to the page.
    return render(request, "manifestation/groups.html", _detail(request, access, manifestation_id))


def _group(request: HttpRequest, access: Access, manifestation_id: UUID, group_id: UUID) -> dict[str, Any]:
    manifestation = _read(access, manifestation_id)
    found = selectors.get_group(manifestation=manifestation, group_id=group_id)
    return _about(access, manifestation) | {
        "group": found,
        "others": selectors.groups_of(manifestation).exclude(id=found.id).only("label", "parents"),
        "page": paginate(request, selectors.all_placements().filter(group=found), count=found.note_count),
    }
