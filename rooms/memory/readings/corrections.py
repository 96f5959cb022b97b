"""A note's entries: what the reader found, under what people have said since. It calls no model."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Any
from uuid import UUID, uuid5

from loomworks.language.periods import due_day
from loomworks.language.sentences import sentence_spans
from rooms.memory.models import AssertionVersion
from rooms.memory.readings.models import Entry, EntryCorrection, Reading
from rooms.memory.readings.reader.notes import SUBJECT_LIMIT, Found, Span
from rooms.memory.readings.reader.subjects import subject_key
from rooms.memory.readings.vocabulary import Basis, Kind, Outcome, states_of

LEAST_LIKENESS = 0.6


def entries_of(version: AssertionVersion, reading: Reading, corrections: Sequence[EntryCorrection]) -> Iterator[Entry]:
    found = [Found(**each) for each in reading.as_read.get("found", [])]
    for correction in corrections:
        if (span := _span_in(version, correction)) is None:
            continue
        kinds = (correction.read_as, correction.kind)
        same = [each for each in found if each.start < span[1] and span[0] < each.end and each.kind in kinds]
        same = [each for each in same if each.kind == correction.read_as] or same
        found = [each for each in found if each not in same]
        read = same[0] if same else Found(correction.kind, *span, Basis.PERSON, due=version.content[slice(*span)])
        if correction.version_id == version.id:
            read.start, read.end = span
        entry_id = correction.id if correction.version_id == version.id else uuid5(version.id, str(correction.id))
        yield _entry(entry_id, version, reading, read, correction)
    for read in found:
        yield _entry(entry_id_of(version, read.kind, read.start), version, reading, read, None)


def entry_id_of(version: AssertionVersion, kind: str, start: int) -> UUID:
    return uuid5(version.id, f"{kind} {start}")


def _entry(id: UUID, version: AssertionVersion, reading: Reading, read: Found, said: EntryCorrection | None) -> Entry:
    kind = said.kind if said else read.kind
    subject = said.subject.body if said and said.subject else read.subject or reading.subject
    outcome = (said and said.outcome) or read.outcome or Outcome.AGREED
    own: dict[str, Any] = {"state": read.state if read.state in states_of(kind) else "", "owner": read.owner}
    if kind != Kind.DECISION and reading.day:
        words = read.due if kind == read.kind else version.content[read.start : read.end]
        due = due_day(words, said_on=reading.day.first, day_first=reading.as_read.get("day_first"))
        # "By Friday" cannot be counted from a month.
        is_sure = reading.day.is_exact or due == due_day(words, said_on=reading.day.last)
        own["due_on"] = due.isoformat() if due and is_sure else None
    elif kind != Kind.DECISION:
        own["due_on"] = _dated_in_full(read.due, reading)
    entry = Entry(
        id=id,
        engagement_id=version.engagement_id,
        version=version,
        display_number=version.display_number,
        kind=kind,
        start=read.start,
        end=read.end,
        basis=read.basis,
        subject=subject[:SUBJECT_LIMIT],
        subject_key=subject_key(subject),
        outcome=outcome if kind == Kind.DECISION else "",
        reason_start=read.reason[0],
        reason_end=read.reason[1],
        correction=said,
        own=own | {name: words for name in ("replaces", "replaced_by") if (words := getattr(read, name))},
    )
    entry.put_day(reading.day)
    entry.sort_day = reading.said_on or entry.sort_day
    return entry


def _dated_in_full(words: str, reading: Reading) -> str | None:
    """With no day to count from, only a due day that is the same from any day."""
    habit, added = reading.as_read.get("day_first"), reading.version.created_at.date().replace(day=1)
    days = {due_day(words, said_on=added.replace(year=year), day_first=habit) for year in (1970, 1980)}
    return day.isoformat() if len(days) == 1 and (day := days.pop()) else None


def _span_in(version: AssertionVersion, correction: EntryCorrection) -> Span | None:
    """A correction follows its words into the note's other versions, for as long as they are much the same."""
    if correction.version_id == version.id:
        return correction.start, correction.end
    words, text = correction.version.content[correction.start : correction.end], version.content
    if (at := text.find(words)) >= 0:
        return at, at + len(words)
    likeness, span = max(
        (SequenceMatcher(None, words[:1000].split(), text[start:end][:1000].split()).ratio(), (start, end))
        for start, end in [*sentence_spans(text), (0, len(text))]
    )
    return span if likeness >= LEAST_LIKENESS else None
