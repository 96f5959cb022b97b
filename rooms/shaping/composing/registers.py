"""The readings' decisions, actions, risks and questions as lines, and the discussion around them."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from uuid import UUID

from loomworks.language.words import without_links
from rooms.manifestation.organising.material import Note
from rooms.memory.readings.reader.entries import POINTER
from rooms.memory.readings.reader.labels import AGENDA, bare, is_label
from rooms.memory.readings.reader.notes import Span
from rooms.memory.readings.reader.people import is_a_body
from rooms.memory.readings.reader.subjects import subject_key
from rooms.memory.readings.threads import LONGEST_SILENCE
from rooms.memory.readings.vocabulary import EntryState, Kind, Outcome
from rooms.shaping.composing.decision_records import DecisionRecords
from rooms.shaping.composing.folding import as_in_the_register, folded, without_retellings
from rooms.shaping.composing.parts import Line, Material
from rooms.shaping.composing.passages import line_of, word_count
from rooms.shaping.composing.readings import Entry
from rooms.shaping.composing.statements import tidy

FEWEST_DAYS = 3
FEWEST_WORDS = 4
LONGEST_REMARK = 45
LONGEST_LIST = 60  # In words, for items that are told as one line.
MOST_LOOKED_AHEAD = 50
VERDICTS = (Outcome.ACCEPTED, Outcome.REJECTED)


def is_a_record(material: Material) -> bool:
    """Minutes and the like, as against a manual or loose facts."""
    days = [day for note in material.notes if (day := material.reading(note).stated_day)]
    has_entries = any(material.reading(note).entries for note in material.notes)
    return has_entries and 2 * len(days) > len(material.notes) and len(set(days)) >= FEWEST_DAYS


def in_order(lines: list[Line]) -> list[Line]:
    """By day, with an unknown one first, and then as the notes have them."""
    return sorted(lines, key=lambda line: (line.day or date.min, line.notes[0].number))


def can_be_counted(material: Material) -> bool:
    """A count cites no note, so a reader's copy would keep it: "1 rejected", where the rejection is internal."""
    return not any(note.internal for note in material.notes)


def span_of(lines: list[Line]) -> str:
    days = sorted({line.when for line in lines if line.when and not line.notes[0].internal})
    if len(days) == 1:
        return f"{'on' if days[0].is_exact else 'in'} {days[0]}"
    return f"from {days[0]} to {days[-1]}" if days else ""


def entry_lines(material: Material, kind: str, notes: list[Note] | None = None) -> list[Line]:
    lines = (line for note in (material.notes if notes is None else notes) for line in _of_note(material, note, kind))
    return folded(without_retellings(as_in_the_register(in_order(list(lines)))))


def open_entries(material: Material, kind: str) -> list[Line]:
    return [line for line in entry_lines(material, kind) if line.entry and line.entry.is_open_on(material.today)]


def is_undertaken(line: Line, with_lists: set[UUID | None]) -> bool:
    """Prose says "will" of much that nobody took on, above all in minutes that list their actions anyway."""
    entry, source_id = line.entry, line.notes[0].source_id
    if entry is None or entry.is_listed or entry.vouched_for or not source_id:
        return True
    return bool(entry.owner) and (source_id not in with_lists or not is_a_body(entry.owner))


def listing_actions(material: Material) -> set[UUID | None]:
    """The sources that do."""
    notes = (*material.notes, *material.beyond)
    entries = ((note, each) for note in notes for each in material.reading(note).entries)
    return {note.source_id for note, each in entries if each.kind == Kind.ACTION and each.is_listed}


def last_mentioned(material: Material, line: Line) -> date | None:
    days = (material.reading(note).day for note in (*line.notes, *(line.entry.mentions if line.entry else ())))
    return max((day.first for day in days if day and day.first <= material.today), default=None)


def still_current(material: Material, waiting: list[Line], others: list[Line]) -> list[Line]:
    """What was raised long before the last of these lines, and never again, is history."""
    last = max((line.day for line in (*waiting, *others) if line.day), default=None)
    return [
        line
        for line in waiting
        for day in [last_mentioned(material, line)]
        if not (last and day) or last - day <= LONGEST_SILENCE / 2 or (line.entry and line.entry.vouched_for)
    ]


def outcome_of(line: Line) -> str:
    if line.entry is None:
        return ""
    return Outcome.SUPERSEDED if line.entry.state == EntryState.SUPERSEDED else line.entry.outcome


def decisions(material: Material, *, words: int = 170) -> list[Line]:
    """Each with its reason and what later changed it, even after the period. `words` bounds a decision record."""
    everything = [*material.notes, *material.beyond]
    records = DecisionRecords(material, everything)
    lines = in_order(records.as_wholes(entry_lines(material, Kind.DECISION, everything), words))
    later: dict[str, list[Line]] = defaultdict(list)
    by_note = {line.notes[0]: line for line in lines}
    within, found = set(material.notes), []
    for line in reversed(lines):
        successors = later[subject_key(line.subject)] if line.subject else []
        if line.notes[0] in within:
            found.append(_with_change(material, line, successors, by_note))
        successors.append(line)
    return found[::-1]


def standing(lines: list[Line]) -> list[Line]:
    """The decisions that nothing later has changed."""
    return [line for line in lines if outcome_of(line) != Outcome.SUPERSEDED and not line.overtaken_by]


def discussion(material: Material, notes: list[Note] | None = None) -> list[Line]:
    """What is said outside the entries and decision records. A bare title or an item on an agenda says nothing yet."""
    notes = material.notes if notes is None else notes
    lead_ins = {(note.source_id, note.lead_in.rstrip(":. ")) for note in notes if note.lead_in}
    records = DecisionRecords(material, notes).files
    lenders = {material.reading(note).subject_from for note in notes}
    lines = []
    for note in sorted(notes, key=lambda note: (str(note.source_id), note.place, note.number)):
        reading = material.reading(note)
        leads_in = note in lenders or (note.source_id, note.text.rstrip(":. ")) in lead_ins
        is_a_title = leads_in and not note.text.endswith((".", "!"))
        if reading.entries or reading.carries or reading.boilerplate or note.form == "code" or is_a_title:
            continue
        if note.source_id in records or (reading.stated_day and ("field" in note.layout or POINTER.match(note.body))):
            continue
        if note.source_id and (len(without_links(note.body, "").split()) < FEWEST_WORDS or note.text.endswith(":")):
            continue
        focus = material.focus.get(note.id)
        lines.append(line_of(material, note, focus.spans if focus else [(0, len(note.text))]))
    return in_order(_with_lists_joined(lines))


def _with_lists_joined(lines: list[Line]) -> list[Line]:
    """Short items under one lead-in say little alone, and would each repeat it."""
    kept: list[Line] = []
    for line in lines:
        last, note = kept[-1] if kept else None, line.notes[0]
        if last and note.lead_in and _list_of(last.notes[0]) == _list_of(note) and line.when == last.when:
            text = f"{last.text.rstrip('.;, ')}; {tidy(note.body).rstrip('.;, ')}."
            if word_count(text) <= LONGEST_LIST and line.subject == last.subject:
                kept[-1] = replace(last, text=text, notes=(*last.notes, note))
                continue
        kept.append(line)
    return kept


def _list_of(note: Note) -> object:
    return note.source_id, note.heading, note.lead_in, note.internal


def is_on_an_agenda(line: Line) -> bool:
    """As a mere title. Some minutes write their updates under "Agenda", in sentences."""
    note = line.notes[0]
    return any(AGENDA.fullmatch(bare(heading)) for heading in note.heading) and ". " not in tidy(note.body)


def _of_note(material: Material, note: Note, kind: str) -> Iterator[Line]:
    """Entries of one note that differ only in their words are one line."""
    reading, focus = material.reading(note), material.focus.get(note.id)
    alike: dict[object, list[Entry]] = defaultdict(list)
    for entry in reading.entries:
        if entry.kind == kind and (not focus or any(_overlap(entry.span, span) for span in focus.spans)):
            alike[entry.subject, entry.owner, entry.due_on, entry.state].append(entry)
    for own in alike.values():
        # "Accepted it, and agreed to announce that" is an acceptance. Two different verdicts are neither one.
        verdicts = [each for each in own if each.outcome != Outcome.AGREED]
        entry = verdicts[0] if len({each.outcome for each in verdicts}) == 1 else own[0]
        if len({each.outcome for each in verdicts}) > 1:
            entry = replace(entry, outcome=Outcome.AGREED)
        if len({each.listed_as for each in own}) > 1:  # It says more than any one other line does.
            entry = replace(entry, listed_as=None)
        alone = len(alike) == 1 and (kind == Kind.DECISION or len(reading.entries) == len(own))
        line = line_of(material, note, [each.span for each in own], subject=entry.subject, alone=alone)
        reason = tidy(note.text[slice(*entry.reason)])
        is_unsaid = reason and reason.casefold().rstrip(".") not in line.text.casefold()
        remarks = (f"Why: {reason}",) if is_unsaid else ()
        ending = (entry.ended_by,) if entry.ended_by else ()
        context = (*line.context, *entry.mentions, *ending)
        yield replace(line, entry=entry, remarks=remarks, context=context, subject=_unless_a_label(line.subject))


def _unless_a_label(subject: str) -> str:
    return "" if subject and is_label(subject) else subject


def _overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _with_change(material: Material, line: Line, successors: list[Line], by_note: dict[Note, Line]) -> Line:
    """`successors` are the later decisions on its subject, the latest first. Only a verdict changes anything."""
    assert line.entry
    if ender := line.entry.ended_by:
        day, subject = material.reading(ender).stated_day, by_note[ender].subject if ender in by_note else ""
        by = (f" by “{subject}”" if subject and subject != line.subject else "") + (f" ({day})" if day else "")
        return replace(line, remarks=(*line.remarks, f"Later: superseded{by}."))
    if line.entry.outcome == Outcome.AGREED or not line.day:
        return line
    for other in reversed(successors[-MOST_LOOKED_AHEAD:]):
        is_later = other.day and other.day > line.day and (line.notes[0].internal or not other.notes[0].internal)
        if is_later and outcome_of(other) in VERDICTS and outcome_of(other) != line.entry.outcome:
            return replace(line, overtaken_by=other)
    return line


def with_later_verdict(line: Line) -> Line:
    """In its own words, since a verdict may be on only a part of the subject."""
    if not (other := line.overtaken_by) or not other.entry:
        return line
    said = tidy(other.notes[0].text[slice(*other.entry.span)])
    change = f"on {other.when}, “{said}”" if word_count(said) <= LONGEST_REMARK else f"see {other.when}."
    return replace(line, remarks=(*line.remarks, f"Later: {change}"), context=(*line.context, other.notes[0]))
