"""The stored readings, as answers use them. Notes are named by the positions of their commits, as search names them."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from django.db.models import QuerySet

from loomworks.engagements.models import Engagement
from loomworks.language.periods import Days
from rooms.memory.answers.passages import Passage
from rooms.memory.models import AssertionVersion, State
from rooms.memory.readings.models import Entry, Reading
from rooms.memory.readings.selectors import entries, said_between
from rooms.memory.readings.vocabulary import EntryState, Kind

EVER_SAVED = (State.COMMITTED, State.SUPERSEDED, State.RETRACTED)
POSITION = "version__status__committed_position"


def passages_of(versions: Sequence[AssertionVersion]) -> list[Passage]:
    """The notes are loaded already, so their entries need none of a register's joins. A saved note is never private."""
    by_id = {version.id: version for version in versions}
    read: dict[object, list[Entry]] = {id: [] for id in by_id}
    rows: QuerySet[Entry] = QuerySet(Entry)
    for entry in rows.filter(version__in=list(by_id)).exclude(state=EntryState.STRUCK).order_by("start"):
        entry.version = by_id[entry.version_id]
        read[entry.version_id].append(entry)
    return [Passage(version, read[version.id]) for version in versions]


def standing(engagement: Engagement, kind: Kind, *, position: int, days: Days | None = None) -> QuerySet[Entry]:
    """The entries of the notes that stood at this position."""
    since, until = days or (None, None)
    rows = entries(engagement, kind, since=since, until=until, note_states=EVER_SAVED)
    rows = rows.filter(version__status__committed_position__lte=position)
    return rows.exclude(version__status__ended_position__lte=position)


def noting(engagement: Engagement, kind: str) -> list[int]:
    return _positions(Entry.objects.filter(engagement=engagement, kind=kind).exclude(state=EntryState.STRUCK))


def said_in(engagement: Engagement, days: Days) -> list[int]:
    return _positions(Reading.objects.filter(said_between(*days, through=""), engagement=engagement))


def days_on_record(engagement: Engagement, *, until: date) -> QuerySet[Reading, Any]:
    """The days of the saved files' notes, latest first. A typed note is no meeting."""
    readings = Reading.objects.filter(engagement=engagement, said_on__lte=until, boilerplate="")
    filed = readings.filter(version__assertion__source__isnull=False, version__status__state="committed")
    return filed.order_by("-said_on").values_list("said_on", flat=True)


def _positions(rows: QuerySet[Entry] | QuerySet[Reading]) -> list[int]:
    return list(rows.filter(**{f"{POSITION}__isnull": False}).order_by().values_list(POSITION, flat=True))
