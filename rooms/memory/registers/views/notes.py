"""What was read from one note, on that note's page, and the days that people give."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from loomworks.errors import Invalid
from loomworks.record.access import Access, Right
from loomworks.web.pages import project_page, valid_data
from rooms.memory.readings.decisions import notes
from rooms.memory.readings.decisions.entries import add_entry
from rooms.memory.registers.forms import DayForm, NewEntryForm
from rooms.memory.selectors import get_assertion


@project_page(Right.DECIDE, "POST")
def add(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    data = valid_data(NewEntryForm(request.POST))
    data["words"] = data["words"].replace("\r\n", "\n")
    add_entry(engagement=access.engagement, actor=access.actor, assertion_id=assertion_id, **data)
    return _done(request, f"Added to the {data['kind']}s.")


@project_page(Right.ADD, "POST")
def note_day(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    data = valid_data(DayForm(request.POST))
    engagement, actor, said_on, scope = access.engagement, access.actor, data["said_on"], data["scope"] or "note"
    if scope == "file":
        source_id = get_assertion(engagement=engagement, assertion_id=assertion_id).source_id
        if source_id is None:
            raise Invalid("This note is not from a file.")
        notes.set_source_day(engagement=engagement, actor=actor, source_id=source_id, said_on=said_on)
    else:
        set_day = notes.set_section_day if scope == "section" else notes.set_note_day
        set_day(engagement=engagement, actor=actor, assertion_id=assertion_id, said_on=said_on)
    return _dated(request, scope, said_on)


@project_page(Right.DECIDE, "POST")
def source_day(request: HttpRequest, access: Access, source_id: UUID) -> HttpResponse:
    said_on = valid_data(DayForm(request.POST))["said_on"]
    notes.set_source_day(engagement=access.engagement, actor=access.actor, source_id=source_id, said_on=said_on)
    return _dated(request, "file", said_on)


def _dated(request: HttpRequest, scope: str, said_on: str) -> HttpResponse:
    day = notes.parse_day(said_on)
    return _done(request, f"The {scope} is dated {day}." if day else f"The {scope} has the day that was read again.")


def _done(request: HttpRequest, message: str) -> HttpResponse:
    messages.success(request, message)
    return HttpResponse(headers={"HX-Refresh": "true"})
