"""The decision log: every decision, with its day, subject, outcome, reason and what later changed it."""

from collections import Counter
from itertools import groupby

from loomworks.text import counted
from rooms.memory.readings.vocabulary import Kind, Outcome
from rooms.shaping.composing.entry_forms import DAY, OUTCOME, RAISED, SUBJECT, as_register
from rooms.shaping.composing.parts import Line, Material, Section
from rooms.shaping.composing.presenting import as_paragraphs
from rooms.shaping.composing.registers import (
    can_be_counted,
    decisions,
    open_entries,
    outcome_of,
    span_of,
    still_current,
    with_later_verdict,
)
from rooms.shaping.composing.substance import Substance

ROWS_UNDER_ONE_HEADING = 25
MOST_QUESTIONS = 10


def compose(material: Material) -> list[Section]:
    everything = [with_later_verdict(line) for line in decisions(material)]
    substance = Substance(everything)
    taken = substance.business(everything) or everything
    formal = [line for line in everything if substance.is_procedure(line)] if len(taken) < len(everything) else []
    table = as_register((DAY, SUBJECT, OUTCOME), "Decision", known=material.about, among=taken)
    questions = open_entries(material, Kind.QUESTION)
    material.pass_over(reversed(questions))
    questions = still_current(material, questions, everything)
    years = [(year, list(own)) for year, own in groupby(taken, lambda line: line.day and line.day.year)]
    if len(taken) <= ROWS_UNDER_ONE_HEADING or len(years) < 2:
        parts = [Section("Decisions", taken, table, holds="a decision that was taken", complete=True)]
        parts[0].opening = _summary(material, taken) if len(taken) > 2 or (taken and material.period) else ""
    else:
        parts = [Section("", [], as_paragraphs, opening=_summary(material, taken), optional=True)]
        parts += [Section(str(year or "Undated"), own, table, holds="decisions", complete=True) for year, own in years]
    still_open = Section(
        "Still open",
        questions[-material.scaled(MOST_QUESTIONS) :],
        as_register((RAISED,), "Question"),
        holds="open questions",
        optional=True,
    )
    procedure = as_register((DAY,), "Decision")
    return [*parts, still_open, Section("Procedural decisions", formal, procedure, optional=True, complete=True)]


def _summary(material: Material, taken: list[Line]) -> str:
    period = material.period or span_of(taken)
    if not can_be_counted(material):
        return f"Decisions {period}." if period else ""
    counts = Counter(map(outcome_of, taken))
    outcomes = ", ".join(f"{counts[outcome]:,} {outcome}" for outcome in Outcome if counts[outcome])
    return f"{counted(len(taken), 'decision')} {period}".strip() + (f": {outcomes}." if len(counts) > 1 else ".")
