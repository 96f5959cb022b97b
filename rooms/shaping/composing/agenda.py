"""The agenda: what was put off, the open actions by owner, and the open questions and risks."""

from dataclasses import replace
from datetime import date, timedelta

from loomworks.text import counted
from rooms.memory.readings.vocabulary import Kind, Outcome
from rooms.shaping.composing.decision_records import DecisionRecords
from rooms.shaping.composing.entry_forms import DAY, OWNER, RAISED, SUBJECT, as_register, due
from rooms.shaping.composing.parts import Line, Material, Section
from rooms.shaping.composing.passages import shortened
from rooms.shaping.composing.presenting import as_paragraphs
from rooms.shaping.composing.registers import (
    decisions,
    discussion,
    is_a_record,
    is_on_an_agenda,
    last_mentioned,
    open_entries,
    outcome_of,
    standing,
)
from rooms.shaping.composing.salience import Salience

# A matter stays on the agenda for this long after it was last mentioned, or for this many meetings.
LATELY, MEETINGS = timedelta(days=92), 3
MATTERS_ARISING = 6


def compose(material: Material) -> list[Section]:
    # A meeting counts if something came of it: a file may hold no more than an agenda.
    readings = [reading for reading in map(material.reading, material.notes) if reading.entries or reading.carries]
    days = [reading.stated_day for reading in readings if reading.stated_day]
    latest = max((day for day in days if day.first <= material.today), default=None)
    last = latest.first if latest else None
    recent = sorted({day.first for day in days if day.first <= material.today})[-MEETINGS:]
    lately = max(LATELY, recent[-1] - recent[0]) if len(recent) == MEETINGS else timedelta.max
    taken = [replace(line, remarks=()) for line in standing(decisions(material, words=40))]
    lapsed: list[Line] = []

    def live(lines: list[Line]) -> list[Line]:
        """Minutes seldom say that a matter is over. One that has long gone unmentioned is not put back unasked."""
        kept = [line for line in lines if _is_live(material, line, last, lately)]
        lapsed.extend(line for line in reversed(lines) if not _is_live(material, line, last, lately))
        return kept

    actions = sorted(live(open_entries(material, Kind.ACTION)), key=_by_owner)
    overdue = [line for line in actions if line.entry and line.entry.is_overdue_on(material.today)]
    tasks = as_register((OWNER,), "Action", (RAISED, due(material.today)), known=material.about)
    matters = as_register((DAY, SUBJECT), "Matter", known=material.about)
    parts = {
        "Matters arising": (_arising(material, taken, last), matters),
        "Deferred": (live([line for line in taken if outcome_of(line) == Outcome.DEFERRED]), matters),
        "Proposals awaiting a decision": ([line for line in taken if outcome_of(line) == Outcome.PROPOSED], matters),
        "Overdue actions": (overdue, tasks),
        "Open actions": (
            [line for line in actions if not line.entry or not line.entry.is_overdue_on(material.today)],
            tasks,
        ),
        "Open questions": (live(open_entries(material, Kind.QUESTION)), matters),
        "Risks": (live(open_entries(material, Kind.RISK)), matters),
    }
    material.pass_over(lapsed)
    items = [(title, lines, present) for title, (lines, present) in parts.items() if lines]
    if not items:
        return [Section("Agenda", [], as_paragraphs, holds="an open action, an open question or a deferred matter")]
    opening = f"What stood open after the meeting of {latest}." if latest else ""
    if lapsed:
        opening += f" Not listed: {counted(len(lapsed), 'older matter')}, not mentioned lately."
    return [
        Section("", [], as_paragraphs, opening=opening.strip(), optional=True),
        *(
            Section(f"{number}. {title}", lines, present, holds=title.lower(), complete=True)
            for number, (title, lines, present) in enumerate(items, 1)
        ),
    ]


def _arising(material: Material, taken: list[Line], last: date | None) -> list[Line]:
    """What the last meeting decided, and the main things that it discussed."""
    if not is_a_record(material):
        return []
    records = DecisionRecords(material, material.notes).files
    decided = [line for line in taken if outcome_of(line) not in (Outcome.DEFERRED, Outcome.PROPOSED)]
    talk = [line for line in discussion(material) if line.notes[0].source_id not in records]
    lines = [
        line for line in (*decided, *talk) if line.day and line.day <= material.today and not is_on_an_agenda(line)
    ]
    decided, talk = ([line for line in lines if line.day == last and bool(line.entry) == own] for own in (True, False))
    material.pass_over(talk)
    room = max(2, material.scaled(MATTERS_ARISING) - len(decided))
    return [*decided, *(shortened(line, 50) for line in Salience(material).best(talk, room))]


def _is_live(material: Material, line: Line, last: date | None, within: timedelta) -> bool:
    assert line.entry
    latest = max(filter(None, (last_mentioned(material, line), line.entry.due_on)), default=None)
    return bool(material.period.since or line.entry.vouched_for or not (last and latest) or last - latest <= within)


def _by_owner(line: Line) -> tuple[bool, str, date]:
    assert line.entry
    return not line.entry.owner, line.entry.owner.casefold(), line.entry.due_on or date.max
