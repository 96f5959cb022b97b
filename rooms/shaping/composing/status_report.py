"""The status report: only what changed in its period, sorted into progress, decisions, problems and plans."""

from collections.abc import Callable
from dataclasses import replace

from loomworks.language.dates import long_date
from loomworks.text import counted
from rooms.shaping.composing import cues
from rooms.shaping.composing.parts import Line, Material, Period, Section
from rooms.shaping.composing.picking import (
    DAYS_A_PLAN_LASTS,
    Salience,
    by_date,
    excluding,
    is_boilerplate,
    is_prose,
    matching,
    not_overtaken,
    opening,
    statements,
)
from rooms.shaping.composing.presenting import as_dated_paragraphs, as_paragraphs, as_points, as_timeline

# Up to this many changes are all reported. Past it, each section keeps its most telling lines.
REPORT_IN_FULL = 40
IN_A_SECTION = 7
HEADLINES = 2


# In the order in which they claim a note: title, column, what it holds, its test, and whether it may be absent.
KINDS: tuple[tuple[str, str, str, Callable[[str], object], bool], ...] = (
    ("Decisions", "Decision", "decisions in this period", lambda text: cues.happened(cues.DECISION, text), True),
    ("Risks and problems", "Problem", "risks or problems in this period", cues.is_problem, True),
    ("Progress", "Event", "progress in this period", lambda text: cues.is_recent(cues.PROGRESS, text), False),
    ("Next steps", "Plan", "next steps", cues.PLAN.search, False),
)
DAYS_CURRENT = {"Next steps": DAYS_A_PLAN_LASTS, "Risks and problems": 120}
ORDER = ("Progress", "Decisions", "Risks and problems", "Next steps")


def compose(material: Material) -> list[Section]:
    period = material.period
    assert period is not None
    changed = period.new | period.revised
    groups = [replace(group, notes=[note for note in group.notes if note.id in changed]) for group in material.groups]
    notes = [note for group in groups for note in group.notes]
    summary = Section("Summary", [], as_dated_paragraphs, opening=_summary(period, {note.id for note in notes}))
    if not notes and not period.withdrawn:
        return [summary, Section("Changes", [], as_paragraphs, holds="any change in this period")]

    in_full = len(notes) <= material.scaled(REPORT_IN_FULL)
    limit = len(notes) if in_full else material.scaled(IN_A_SECTION)
    salience = Salience(notes)
    lines = statements([group for group in groups if in_full or not is_boilerplate(group)])
    corrections = [line for line in lines if any(note.id in period.revised for note in line.notes)]
    rest = excluding(lines, corrections)
    pool = [note for note in notes if note.id in period.new]
    sections = {}
    for title, column, holds, test, optional in KINDS:
        found = [line for line in rest if test(line.text)] if in_full else matching(rest, test)
        rest = excluding(rest, found)
        recent = found
        if title in DAYS_CURRENT and not in_full:
            # With nothing recent, the latest stand: each has its date, and a gap would be untrue.
            recent = not_overtaken(found, lines, DAYS_CURRENT[title]) or by_date(found)[-HEADLINES:]
        chosen = by_date(salience.best(recent, limit))
        sections[title] = Section(title, chosen, as_timeline(column), holds=holds, optional=optional, pool=pool)
    if not in_full:
        summary.pool, summary.holds, progress = pool, "the one or two headlines", sections["Progress"]
        if len(progress.lines) > 2 * HEADLINES:
            progress.lines, summary.lines = progress.lines[:-HEADLINES], progress.lines[-HEADLINES:]
    told = [line for section in (summary, *sections.values()) for line in section.lines]
    other = rest if in_full else salience.best(_leads(rest, salience), material.scaled(5), besides=told)
    shown = sum(len(line.notes) for own in (other, corrections, *(s.lines for s in sections.values())) for line in own)
    if shown < len(notes):
        summary.opening += " A selection is given here."
    return [
        summary,
        *(sections[title] for title in ORDER),
        Section("Other updates", by_date(other), as_points, optional=True, complete=True),
        Section("Corrections", corrections, as_points, optional=True, complete=True, opening=_corrected(corrections)),
        # A withdrawn note is named and never quoted: its words must not reach a new document.
        Section("Withdrawn", [], as_paragraphs, optional=True, opening=_withdrawn(period.withdrawn)),
    ]


def _leads(lines: list[Line], salience: Salience) -> list[Line]:
    """One line for each topic: a section's first, or the most salient of its loose facts."""
    leads: dict[str, Line] = {}
    for line in filter(is_prose, lines):
        held = leads.setdefault(line.topic, line)
        if not line.notes[0].heading and salience.of(line) > salience.of(held):
            leads[line.topic] = line
    return [opening(line, 30) for line in leads.values()]


def _summary(period: Period, included: set[object]) -> str:
    until = long_date(period.until)
    if period.since is None:
        span = f"This first report covers everything on record up to {until}"
    elif period.since == period.until:
        span = f"This report covers changes on {until}"
    else:
        span = f"This report covers {long_date(period.since)} to {until}"
    counts = (
        (len(period.new & included), "update"),
        (len(period.revised & included), "correction"),
        (len(period.withdrawn), "withdrawal"),
    )
    return f"{span}: {', '.join(counted(*count) for count in counts if count[0]) or 'nothing changed'}."


def _corrected(lines: list[Line]) -> str:
    return "What follows replaces what was recorded before." if lines else ""


def _withdrawn(numbers: list[int]) -> str:
    named = ", ".join(f"#{number}" for number in numbers[:50]) + (" and others" if len(numbers) > 50 else "")
    return f"Withdrawn in this period, and no longer to be relied on: {named}." if numbers else ""
