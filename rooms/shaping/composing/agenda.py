"""The agenda: what was put off, the open actions by owner, and the open questions and risks."""

import re
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from loomworks.language.dates import long_date
from loomworks.language.periods import find_periods
from rooms.memory.readings.reader.notes import Day
from rooms.memory.readings.vocabulary import Kind, Outcome
from rooms.shaping.composing.decision_records import DecisionRecords
from rooms.shaping.composing.entry_forms import DAY, OWNER, RAISED, SUBJECT, as_register, due, with_subject
from rooms.shaping.composing.parts import Line, Material, Piece, Present, Section, piece_of
from rooms.shaping.composing.passages import line_of, shortened
from rooms.shaping.composing.presenting import as_bullets, as_paragraphs
from rooms.shaping.composing.registers import (
    decisions,
    discussion,
    in_order,
    is_a_record,
    is_on_an_agenda,
    is_undertaken,
    last_mentioned,
    listing_actions,
    open_entries,
    outcome_of,
    standing,
)
from rooms.shaping.composing.salience import Salience
from rooms.shaping.composing.substance import Substance

# A matter stays on the agenda for this long after it was last mentioned, or for this many meetings within a year.
LATELY, MEETINGS, LONGEST = timedelta(days=92), 3, timedelta(days=366)
MATTERS_ARISING = 6
LONGEST_MATTER = 40
# From the words "next meeting" to the end of their sentence, or of the line under them.
_NEXT_MEETING = re.compile(r"(?<!by )(?<!by the )\bnext (?:[\w-]+ ){0,2}meeting\b[\s:]*((?:[^.\n]|\.\w){0,80})", re.I)
_CALLED_OFF = re.compile(r"\b(?:cancel|postponed(?! (?:to|until))|not\b)", re.I)


def compose(material: Material) -> list[Section]:
    material = replace(material, terse=True)
    days = _meetings(material)
    last, since = days[-1].first if days else None, _live_since(material, days)
    taken = [replace(line, remarks=()) for line in standing(decisions(material, words=LONGEST_MATTER))]
    lapsed: list[Line] = []

    def live(lines: list[Line]) -> list[Line]:
        """Minutes seldom say that a matter is over. One that has long gone unmentioned is not put back unasked."""
        lapsed.extend(line for line in reversed(lines) if not _is_live(material, line, since))
        return [line for line in lines if _is_live(material, line, since)]

    with_lists, actions = listing_actions(material), open_entries(material, Kind.ACTION)
    material.pass_over(reversed(actions))
    # What the last meeting said will be done is worth asking after, though nobody was named.
    actions = [
        line
        for line in actions
        if is_undertaken(line, with_lists) or (line.day == last and line.notes[0].source_id not in with_lists)
    ]
    actions = sorted(live(actions), key=_by_owner)
    overdue = [line for line in actions if _is_overdue(line, material.today)]
    proposed = [line for line in taken if outcome_of(line) == Outcome.PROPOSED]
    tasks = as_register((OWNER,), "Action", (RAISED, due(material.today)), known=material.about)
    matters = as_register((DAY, SUBJECT), "Matter", known=material.about)
    points = partial(_as_points, known=material.about)
    parts: dict[str, tuple[list[Line], Present]] = {
        f"Matters arising from {days[-1] if days else ''}": (_arising(material, taken, actions, last), points),
        "Deferred": (live([line for line in taken if outcome_of(line) == Outcome.DEFERRED]), matters),
        "Proposals awaiting a decision": ([line for line in proposed if _is_live(material, line, since)], matters),
        "Overdue actions": (overdue, tasks),
        "Open actions": ([line for line in actions if not _is_overdue(line, material.today)], tasks),
        "Open questions": (live(open_entries(material, Kind.QUESTION)), matters),
        "Risks": (live(open_entries(material, Kind.RISK)), matters),
        "On a later agenda, with no minutes": (_not_minuted(material, last), as_bullets),
        "Older proposals whose status was never updated": (
            [replace(line, text=line.subject or line.text) for line in proposed if not _is_live(material, line, since)],
            as_bullets,
        ),
    }
    material.pass_over(lapsed)
    items = [(title, lines, present) for title, (lines, present) in parts.items() if lines]
    if not items:
        return [Section("Agenda", [], as_paragraphs, holds="an open action, an open question or a deferred matter")]
    opening = _follows(material, days[-1]) if days else ""
    if lapsed:
        opening += f" Matters that have not come up since {long_date(since)} are not listed."
    return [
        Section("", _next_meeting(material, last), as_paragraphs, opening=opening.strip(), optional=True),
        *(
            Section(f"{number}. {title}", lines, present, holds=title.lower(), complete=True)
            for number, (title, lines, present) in enumerate(items, 1)
        ),
    ]


def _meetings(material: Material) -> list[Day]:
    """A meeting counts if something came of it: a file may hold no more than an agenda."""
    readings = (reading for reading in map(material.reading, material.notes) if reading.entries or reading.carries)
    return sorted({day for reading in readings if (day := reading.stated_day) and day.first <= material.today})


def _follows(material: Material, last: Day) -> str:
    """Typed notes and decision records have days too, but come from no meeting."""
    records = DecisionRecords(material, material.notes).files
    sources = {note.source_id for note in material.notes if material.reading(note).stated_day == last}
    if sources - {None, *records}:
        return f"This agenda follows the meeting of {last}."
    return f"Drawn from the record up to {last}."


def _next_meeting(material: Material, last: date | None) -> list[Line]:
    """The latest note that sets a day for it, after the last meeting."""
    found = []
    for note in material.notes:
        day = material.reading(note).day
        if not (last and day and day.last >= last):
            continue
        for match in _NEXT_MEETING.finditer("\n".join((*note.heading[-1:], note.text))):
            named = find_periods(match[1], today=day.first, lean="future")[:1]
            if not named or not last < named[0].first == named[0].last or _CALLED_OFF.search(match[1]):
                continue
            line = Line(f"It is for the next meeting, set for {long_date(named[0].first)}.", (note,), when=day)
            found.append(line)
    return [replace(line, when=None) for line in in_order(found)[-1:]]


def _live_since(material: Material, days: list[Day]) -> date:
    if material.period.since or not days or days[-1].first - date.min <= LONGEST:
        return date.min
    last = days[-1].first
    earliest = days[-MEETINGS].first if len(days) >= MEETINGS else date.min
    return max(min(earliest, last - LATELY), last - LONGEST)


def _is_live(material: Material, line: Line, since: date) -> bool:
    assert line.entry
    latest = max(filter(None, (last_mentioned(material, line), line.entry.due_on)), default=None)
    return line.entry.vouched_for or not line.notes[0].source_id or not latest or latest >= since


def _arising(material: Material, taken: list[Line], actions: list[Line], last: date | None) -> list[Line]:
    """What the last meeting decided, and the main news that it heard."""
    if not is_a_record(material):
        return []
    decided = [line for line in taken if outcome_of(line) not in (Outcome.DEFERRED, Outcome.PROPOSED)]
    talk = discussion(
        material, [note for note in material.notes if (day := material.reading(note).day) and day.first == last]
    )
    lines = [line for line in (*decided, *talk) if line.day == last and not is_on_an_agenda(line)]
    material.pass_over(lines)
    substance, listed = Substance(lines), {line.text for line in actions}
    decided = [line for line in substance.business(lines) if line.entry and line.text not in listed]
    news = [shortened(line, LONGEST_MATTER) for line in lines if not line.entry and substance.tells(line)]
    return [*decided, *Salience(material).best(news, max(2, material.scaled(MATTERS_ARISING) - len(decided)))]


def _not_minuted(material: Material, last: date | None) -> list[Line]:
    """The items of the latest agenda, if that came after the last minutes."""
    lines = [
        line_of(material, note, [(0, len(note.text))])
        for note in material.notes
        if last and (day := material.reading(note).stated_day) and last < day.first and not note.layout.get("depth")
    ]
    lines = in_order(
        [line for line in lines if is_on_an_agenda(line) and not material.reading(line.notes[0]).boilerplate]
    )
    return [line for line in lines if line.day == lines[-1].day]


def _as_points(lines: list[Line], known: str) -> list[Piece]:
    return [piece_of("item", with_subject(line, known), line) for line in lines]


def _is_overdue(line: Line, today: date) -> bool:
    return bool(line.entry and line.entry.is_overdue_on(today))


def _by_owner(line: Line) -> tuple[bool, str, date, date]:
    assert line.entry
    return not line.entry.owner, line.entry.owner.casefold(), line.entry.due_on or date.max, line.day or date.min
