"""One entry's row, and everything that can be done on it. Each reply is the row's next form."""

from datetime import timedelta
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from loomworks.engagements.selectors import members_of
from loomworks.errors import Invalid
from loomworks.record.access import Access, Right
from loomworks.web.pages import person_of, project_page, valid_data
from rooms.memory.models import Assertion
from rooms.memory.readings.decisions import entries
from rooms.memory.readings.models import Entry
from rooms.memory.readings.selectors import get_entry
from rooms.memory.readings.vocabulary import EntryState, Kind, Outcome, states_of
from rooms.memory.registers.decisions import close_entries
from rooms.memory.registers.forms import ChangesForm, ClosingForm
from rooms.memory.registers.selectors import rows_for

DUE_SOON = {"Tomorrow": 1, "In a week": 7, "In two weeks": 14, "In four weeks": 28}
PLACES = ("by-day", "by-owner", "mine", "note")


@project_page(Right.READ)
def row(request: HttpRequest, access: Access, entry_id: UUID) -> HttpResponse:
    return _reply(request, access, get_entry(engagement=access.engagement, entry_id=entry_id))


@project_page(Right.READ)
def editor(request: HttpRequest, access: Access, entry_id: UUID, part: str) -> HttpResponse:
    """The whole form, or the menu for its owner or its due day."""
    entry, today = get_entry(engagement=access.engagement, entry_id=entry_id), timezone.localdate()
    choices = {
        "members": [membership.person for membership in members_of(engagement=access.engagement)],
        "days": [(label, today + timedelta(days=days)) for label, days in DUE_SOON.items()],
        "kinds": Kind.choices,
        "outcomes": Outcome.choices,
        "states": [state for state in states_of(entry.kind) if state != EntryState.STRUCK],
    }
    return _reply(request, access, entry, f"registers/{part}.html", **choices)


@project_page(Right.ADD, "POST")
def change(request: HttpRequest, access: Access, entry_id: UUID) -> HttpResponse:
    entry, changes = get_entry(engagement=access.engagement, entry_id=entry_id), ChangesForm(request.POST).sent()
    if changes.get("kind", entry.kind) != entry.kind:  # The form's other fields were those of the old kind.
        kept = ("kind", "subject") if Kind.DECISION in (entry.kind, changes["kind"]) else changes
        changes = {name: changes[name] for name in kept if name in changes}
    if not changes.get("outcome"):
        changes.pop("outcome", None)
    number = changes.pop("ended_by", None)
    if number and changes.get("state") not in (EntryState.OPEN, EntryState.STANDING):
        note = Assertion.objects.filter(engagement=access.engagement, display_number=number).first()
        if note is None:
            raise Invalid(f"There is no note #{number} in this project.")
        changes["ended_by"] = note.id
    changed = entries.correct_entry(engagement=access.engagement, actor=access.actor, entry_id=entry_id, **changes)
    return _reply(request, access, changed)


@project_page(Right.DECIDE, "POST")
def close_shown(request: HttpRequest, access: Access) -> HttpResponse:
    count = close_entries(engagement=access.engagement, actor=access.actor, **valid_data(ClosingForm(request.POST)))
    messages.success(request, f"Closed {count}. Untick one to open it again.")
    return HttpResponse(headers={"HX-Refresh": "true"})


@project_page(Right.DECIDE, "POST")
def answer(request: HttpRequest, access: Access, suggestion_id: UUID, accept: bool) -> HttpResponse:
    decide = entries.accept_suggestion if accept else entries.decline_suggestion
    return _reply(
        request, access, decide(engagement=access.engagement, actor=access.actor, suggestion_id=suggestion_id)
    )


def _reply(
    request: HttpRequest, access: Access, entry: Entry, template: str = "registers/row.html", **more: Any
) -> HttpResponse:
    """A row leaves out what its surroundings already say, so its list names its place in a header."""
    place = request.headers.get("Entry-Place")
    (found,) = rows_for([entry.id], person=person_of(request))
    context = {"access": access, "row": found, "entry": found.entry, "place": place if place in PLACES else "", **more}
    return render(request, template, context)
