"""People's corrections agree with the events. Readings are derived, so there is nothing in them to check."""

from collections.abc import Iterator

from loomworks.engagements.models import Engagement
from loomworks.record.replay import Problem, Replay, events_of
from rooms.memory.readings import events
from rooms.memory.readings.models import (
    BoilerplateCorrection,
    DayCorrection,
    DeclinedSuggestion,
    EntryCorrection,
    NameClaim,
)

# The columns of a correction that each of its events repeats.
RECORDED = (
    *("version_id", "start", "end", "read_as", "kind", "subject_id", "outcome"),
    *("owner_id", "owner_member_id", "due_is_set", "due_on", "state", "ended_by_id"),
)


def verify(engagement: Engagement) -> Iterator[Problem]:
    days, marks = Replay("corrected day"), Replay("boilerplate mark")
    entries, declined = Replay("corrected entry"), Replay("declined suggestion")
    for event in events_of(engagement, events.DATED, events.SOURCE_DATED):
        day = {"said_on": event.data["said_on"], "precision": event.data["precision"], "depth": event.data.get("depth")}
        if event.kind == events.SOURCE_DATED.name:
            days.set(event, source_id=event.subject_id, assertion_id=None, **day)
        for note_id in event.data.get("notes", ()):
            days.set(event, note_id, source_id=event.data["source"], assertion_id=note_id, **day)
    for event in events_of(engagement, events.BOILERPLATE_SET):
        marks.set(event, assertion_id=event.subject_id, is_boilerplate=event.data["is"])
    for event in events_of(engagement, *events.OF_ENTRIES):
        said = {column: event.data[column] for column in RECORDED}
        said |= {"state_set_at": event.at} if "state" in event.data["changed"] else {}
        said |= {"assertion_id": event.subject_id, "position": event.position, "corrected_by_id": event.responsible_id}
        entries.set(event, event.data["id"], **said)
    for event in events_of(engagement, events.DECLINED):
        declined.set(event, event.data["id"], assertion_id=event.subject_id, later_id=event.data["later"])
    yield from days.compare(DayCorrection.objects.filter(engagement=engagement).values())
    yield from marks.compare(BoilerplateCorrection.objects.filter(engagement=engagement).values())
    yield from entries.compare(EntryCorrection.objects.filter(engagement=engagement).values())
    yield from declined.compare(DeclinedSuggestion.objects.filter(engagement=engagement).values())
    claims = Replay("claim to a name")
    for event in events_of(engagement, events.NAME_CLAIMED, events.NAME_DISOWNED):
        is_theirs = event.kind == events.NAME_CLAIMED.name
        claims.set(event, person_id=event.responsible_id, name_id=event.text_ids["name"], is_theirs=is_theirs)
    yield from claims.compare(NameClaim.objects.filter(engagement=engagement).values())
