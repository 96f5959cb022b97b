"""A person's due actions, as a calendar."""

from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from uuid import UUID

from django.utils import timezone
from icalendar import Calendar, Event, vText

from delegation.digest.contents import note_path, one_line
from loomworks.accounts.models import Person
from loomworks.record.visibility import viewing_as
from rooms.memory.readings.models import Entry
from rooms.memory.readings.vocabulary import Kind
from rooms.memory.registers.selectors import WITH_ITS_NOTE, my_actions

MOST_EVENTS = 2_000
NAME = "Loomworks actions"
REFRESH = timedelta(hours=1)


class ExactText(vText):
    r"""icalendar takes the `\N` of `C:\New` for a line break."""

    def to_ical(self) -> bytes:
        return rb"\\N".join(vText(part).to_ical() for part in self.split(r"\N"))


def calendar_of(person: Person, *, site: str) -> bytes:
    calendar = Calendar(prodid="-//Loomworks//Actions//EN", version="2.0", method="PUBLISH")
    calendar.add("x-wr-calname", NAME)
    calendar.add("refresh-interval", REFRESH, parameters={"VALUE": "DURATION"})
    with timezone.override(person.time_zone), viewing_as(None):
        dated = my_actions(person, personal=False).filter(due_on__lt=date.max)
        actions = list(dated.select_related("engagement", *WITH_ITS_NOTE)[:MOST_EVENTS])
        uids = _uids(actions)
    for action in actions:
        calendar.add_component(_event(action, uids[action.id], site + note_path(action)))
    return bytes(calendar.to_ical())


def _uids(actions: Sequence[Entry]) -> dict[UUID, str]:
    """The note and the action's place in it, since an entry's own id changes when its note is edited."""
    in_notes = Entry.objects.filter(version__in={action.version_id for action in actions}, kind=Kind.ACTION)
    uids, places = {}, Counter[UUID]()
    for entry_id, note_id in in_notes.order_by("start").values_list("id", "version__assertion"):
        places[note_id] += 1
        uids[entry_id] = f"{note_id}-{places[note_id]}@loomworks"
    return uids


def _event(action: Entry, uid: str, url: str) -> Event:
    # Calendars are kept by other companies, and shared with other people.
    is_internal = action.version.assertion.is_internal
    day = action.due_on or date.min
    event = Event()
    for name, value in {
        "uid": uid,
        "dtstamp": timezone.now(),
        "dtstart": day,
        "dtend": day + timedelta(days=1),
        "summary": ExactText(
            f"Internal action, note #{action.display_number}" if is_internal else one_line(action.text)
        ),
        "description": ExactText(f"{action.engagement.name}, note #{action.display_number}\n{url}"),
        "url": url,
        "transp": "TRANSPARENT",
    }.items():
        event.add(name, value)
    return event
