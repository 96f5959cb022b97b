"""Read stored notes, each among the others of its file."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from datetime import date
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import QuerySet

from rooms.memory.models import AssertionVersion, How, Source, State
from rooms.memory.readings.models import Mention, Reading
from rooms.memory.readings.reader.files import NoteReading, read_files
from rooms.memory.readings.reader.notes import SUBJECT_LIMIT, Note
from rooms.memory.readings.reader.subjects import identifiers_in, subject_key
from rooms.memory.readings.selectors import LIVE

HEAD = 40  # Of a long source, its first notes and those around the new ones are enough.
MARGIN = 200
WHOLE = 1_500
Improver = Callable[[Sequence[tuple[AssertionVersion, NoteReading]]], None]


@dataclass
class _File:
    name: str
    versions: list[AssertionVersion]
    wanted: set[UUID]
    sent_on: date | None = None
    notes: list[Note] = field(default_factory=list)


def versions_to_read() -> QuerySet[AssertionVersion]:
    return AssertionVersion.objects.select_related("text", "status", "assertion", "author_person", "reading")


def read_versions(
    due: Sequence[AssertionVersion], *, edition: int, improve: Improver
) -> list[tuple[Reading, list[Mention]]]:
    """The readings that are new or have changed. A changed date line changes those of its whole file."""
    files = list(_files(due))
    for file in files:
        firsts = _first_versions(file.versions)
        file.notes = [
            _as_note(version, firsts.get(version.assertion_id, version), file.sent_on) for version in file.versions
        ]
    pairs, lenders = [], {}
    for file, readings in zip(files, read_files([(file.name, file.notes) for file in files]), strict=True):
        for version, read in zip(file.versions, readings, strict=True):
            if version.id in file.wanted:
                pairs.append((version, read))
                lenders[version.id] = None if read.lender is None else file.versions[read.lender].assertion_id
    improve(pairs)
    made = ((_as_row(version, read, lenders[version.id], edition), version) for version, read in pairs)
    return [(row, list(_mentions(version))) for row, version in made if _differs(row, version)]


def _files(due: Sequence[AssertionVersion]) -> Iterator[_File]:
    by_source: dict[UUID, list[AssertionVersion]] = defaultdict(list)
    for version in due:
        if version.assertion.source_id:
            by_source[version.assertion.source_id].append(version)
        else:
            yield _File("", [version], {version.id})
    for source in Source.objects.filter(id__in=by_source):
        new = by_source[source.id]
        # A date line that a person dismissed still dates its file.
        every = versions_to_read().filter(assertion__source=source, status__state__in=(*LIVE, State.DISCARDED))
        every = every.order_by("assertion__place", "status__display_number", "number")
        if source.last_place <= WHOLE:
            versions = list(every)
            wanted = {version.id for version in versions if version.state in LIVE}
        else:
            places = [version.assertion.place for version in new]
            near = every.filter(assertion__place__range=(max(min(places) - MARGIN, HEAD + 1), max(places) + MARGIN))
            versions, wanted = [*every.filter(assertion__place__lte=HEAD), *near], {version.id for version in new}
        yield from _as_it_stands_and_as_held(source, versions, wanted)


def _as_it_stands_and_as_held(source: Source, versions: list[AssertionVersion], wanted: set[UUID]) -> Iterator[_File]:
    """A change that is only held must not re-date what is saved."""
    states: dict[UUID, dict[str, AssertionVersion]] = defaultdict(dict)
    for version in versions:
        states[version.assertion_id][version.state] = version
    for state, other in ((State.COMMITTED, State.HELD), (State.HELD, State.COMMITTED)):
        chosen = [each.get(state) or each.get(other) or each[State.DISCARDED] for each in states.values()]
        if ids := {version.id for version in chosen if version.state == state} & wanted:
            yield _File(source.name, chosen, ids, source.sent_on)


def _first_versions(versions: list[AssertionVersion]) -> dict[UUID, AssertionVersion]:
    """Editing a note changes neither when it was said nor who said it."""
    edited = [version.assertion_id for version in versions if version.number > 1]
    firsts = AssertionVersion.objects.filter(assertion__in=edited, number=1).select_related("author_person")
    return {version.assertion_id: version for version in firsts}


def _as_note(version: AssertionVersion, first: AssertionVersion, sent_on: date | None) -> Note:
    person, note = first.author_person, version.assertion
    is_said_now = first.how in (How.TYPED, How.SPOKEN) or (note.source_id is None and first.how != How.IMPORTED)
    return Note(
        text=version.content,
        heading=tuple(version.heading),
        layout={} if version.text.is_erased else version.layout,
        locator=note.locator,
        added_on=first.created_at.astimezone(ZoneInfo(person.time_zone)).date(),
        author=(first.author_agent.name if first.author_agent else person.name) if is_said_now else "",
        internal=note.internal or version.is_private or version.state == State.DISCARDED,
        sent_on=sent_on,
    )


def _as_row(version: AssertionVersion, read: NoteReading, lender_id: UUID | None, edition: int) -> Reading:
    as_read: dict[str, Any] = {
        "day": read.dating.day and read.dating.day.iso,
        "basis": read.dating.basis,
        "choices": [day.iso for day in read.dating.choices],
        "boilerplate": read.boilerplate,
        "found": [asdict(found) | {"reason": list(found.reason)} for found in read.found],
        "by_claude": read.by_claude,
    }
    as_read = {name: value for name, value in as_read.items() if value}
    row = Reading(
        engagement_id=version.engagement_id,
        version_id=version.id,
        edition=edition,
        subject=read.subject[:SUBJECT_LIMIT],
        subject_key=subject_key(read.subject),
        subject_from_id=lender_id,
        fingerprint=read.fingerprint,
        reports=read.reports,
        as_read=as_read | ({} if read.day_first is None else {"day_first": read.day_first}),
    )
    return row


def _differs(row: Reading, version: AssertionVersion) -> bool:
    old = getattr(version, "reading", None)
    row.version = version
    columns = ("edition", "subject", "subject_from_id", "fingerprint", "as_read")
    return old is None or any(getattr(row, column) != getattr(old, column) for column in columns)


def _mentions(version: AssertionVersion) -> Iterator[Mention]:
    named: list[tuple[str, int | None]] = [(each.key, each.start) for each in identifiers_in(version.content)]
    named += [(each.key, None) for heading in version.heading for each in identifiers_in(heading)]
    for key, start in named:
        yield Mention(engagement_id=version.engagement_id, version=version, identifier=key, start=start)
