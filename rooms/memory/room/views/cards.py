"""One note's card, and everything that can be done on it. Each reply is the card's next form."""

import json
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from loomworks.record.access import Access, Right, engagements_of
from loomworks.web.pages import person_of, project_page, valid_data
from rooms.memory import actions, decisions, selectors
from rooms.memory.conflicts.actions import request_check
from rooms.memory.conflicts.contradictions import is_checking
from rooms.memory.conflicts.decisions import keep_both, replace_note
from rooms.memory.decisions import marking
from rooms.memory.models import AssertionVersion, Force, How, State
from rooms.memory.room import forms
from rooms.memory.room.cards import cards_for
from rooms.memory.room.decisions import move_note


def card_reply(
    request: HttpRequest, version: AssertionVersion, template: str = "memory/card.html", **more: Any
) -> HttpResponse:
    (card,) = cards_for([version], person=person_of(request))
    # A note can be saved before its check has run. Its card waits for the result.
    awaits_check = version.state == State.COMMITTED and "outcome" not in more and is_checking(version.engagement_id)
    response = render(request, template, {"card": card, "v": version, "awaits_check": awaits_check, **more})
    if request.method == "POST":
        response["HX-Trigger"] = json.dumps({"note-changed": {"id": str(version.assertion_id), "target": "body"}})
    return response


def newest_version(access: Access, assertion_id: UUID) -> AssertionVersion:
    """The one that the next act would be about: the held version before the standing one."""
    note = selectors.get_assertion(engagement=access.engagement, assertion_id=assertion_id)
    return selectors.version_in(selectors.history(note), State.HELD) or selectors.current_version(note)


@project_page(Right.READ)
def card(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    return card_reply(request, newest_version(access, assertion_id))


@project_page(Right.READ)
def choices(request: HttpRequest, access: Access) -> HttpResponse:
    """New flags and buttons for the versions whose check has ended. 286 tells htmx to stop asking."""
    ids = valid_data(forms.VersionIdsForm(request.GET))["v"]
    found = [each for each in selectors.all_versions().filter(id__in=ids) if each.engagement_id == access.engagement.id]
    cards = cards_for([each for each in found if each.state == State.HELD], person=person_of(request))
    ended = [each for each in cards if each.check != "pending"]
    return render(request, "memory/checked.html", {"cards": ended}, status=286 if len(ended) == len(cards) else 200)


@project_page(Right.ADD, "POST")
def check(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    request_check(engagement=access.engagement, actor=access.actor)
    return card_reply(request, newest_version(access, assertion_id))


@project_page(Right.DECIDE, "POST")
def confirm(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    return card_reply(request, decisions.commit_note(**_seen(request, access, assertion_id)))


@project_page(Right.ADD, "POST")
def dismiss(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    return card_reply(request, decisions.discard_note(**_seen(request, access, assertion_id)))


@project_page(Right.ADD, "POST")
def send(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    return card_reply(request, decisions.send_note(**_seen(request, access, assertion_id)))


def _seen(request: HttpRequest, access: Access, assertion_id: UUID) -> dict[str, Any]:
    version = valid_data(forms.SeenForm(request.POST))["version"]
    return {"engagement": access.engagement, "actor": access.actor, "assertion_id": assertion_id, "version": version}


@project_page(Right.DECIDE, "POST")
def confirm_both(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    seen = (assertion_id, valid_data(forms.SeenForm(request.POST))["version"])
    return card_reply(request, keep_both(engagement=access.engagement, actor=access.actor, items=[seen])[0])


@project_page(Right.DECIDE, "POST")
def replace(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    data = valid_data(forms.ReplaceForm(request.POST))
    new, old = (assertion_id, data["version"]), (data["old"], data["old_version"])
    saved = replace_note(engagement=access.engagement, actor=access.actor, new=new, old=old)
    replaced = selectors.get_assertion(engagement=access.engagement, assertion_id=data["old"])
    return card_reply(request, saved, outcome=f"Saved, and {replaced} withdrawn")


@project_page(Right.ADD, "GET", "POST")
def edit(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    if request.method == "GET":
        return card_reply(request, newest_version(access, assertion_id), "memory/edit.html", forces=Force.choices)
    data = valid_data(forms.RevisionForm(request.POST))
    revise = decisions.revise_and_save if data.pop("save") else actions.revise_note
    note = selectors.get_assertion(engagement=access.engagement, assertion_id=assertion_id)
    return card_reply(
        request, revise(engagement=access.engagement, actor=access.actor, assertion=note, how=How.TYPED, **data)
    )


@project_page(Right.DECIDE, "GET", "POST")
def move(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    if request.method == "GET":
        others = engagements_of(person_of(request), right=Right.ADD).exclude(id=access.engagement.id).order_by("name")
        return card_reply(request, newest_version(access, assertion_id), "memory/move.html", projects=others)
    data = valid_data(forms.MoveForm(request.POST))
    moved = move_note(engagement=access.engagement, actor=access.actor, assertion_id=assertion_id, **data)
    return card_reply(request, newest_version(access, assertion_id), outcome="Moved", moved=moved)


@project_page(Right.DECIDE, "POST")
def withdraw(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    data = valid_data(forms.WithdrawalForm(request.POST))
    gone = decisions.retract_note(engagement=access.engagement, actor=access.actor, assertion_id=assertion_id, **data)
    return card_reply(request, gone)


@project_page(Right.DECIDE, "POST")
def keep(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    data = valid_data(forms.KeepForm(request.POST))
    kept = marking.keep_note(engagement=access.engagement, actor=access.actor, assertion_id=assertion_id, **data)
    return card_reply(request, kept, outcome="Kept")
