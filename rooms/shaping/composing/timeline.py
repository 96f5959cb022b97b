"""The timeline: what happened, in order. On one subject it has each turn; on a project, outcomes and news."""

from dataclasses import replace

from loomworks.text import counted
from rooms.memory.readings.vocabulary import Kind
from rooms.shaping.composing.decision_records import DecisionRecords
from rooms.shaping.composing.entry_forms import DAY, OUTCOME, SUBJECT, Detail, as_register
from rooms.shaping.composing.folding import folded
from rooms.shaping.composing.history import Novelty, without_repeated_titles, without_routine
from rooms.shaping.composing.parts import Line, Material, Section
from rooms.shaping.composing.passages import shortened
from rooms.shaping.composing.registers import (
    VERDICTS,
    decisions,
    discussion,
    entry_lines,
    in_order,
    is_on_an_agenda,
    outcome_of,
    span_of,
)
from rooms.shaping.composing.salience import Salience
from rooms.shaping.composing.substance import Substance

MOST_MOMENTS, MOST_ON_A_SUBJECT = 40, 16
FEWEST_EVENTS = 6  # With fewer, talk and actions are shown as well.
LONGEST_MOMENT, LONGEST_RECORD = 35, 22  # In words.
EVENT = "Event"
STAGE = Detail("Stage", lambda line: OUTCOME.of(line) or (str(Kind(line.entry.kind).label) if line.entry else "Noted"))


def compose(material: Material) -> list[Section]:
    material = replace(material, terse=True)
    taken = [
        replace(line, remarks=tuple(each for each in line.remarks if each.startswith("Later")))
        for line in decisions(material, words=LONGEST_RECORD)
        if not is_on_an_agenda(line)
    ]
    told, records = {note for line in taken for note in line.notes}, DecisionRecords(material, material.notes).files
    others = [line for kind in (Kind.ACTION, Kind.RISK, Kind.QUESTION) for line in entry_lines(material, kind)]
    others = [line for line in others if line.notes[0] not in told and line.notes[0].source_id not in records]
    others += [shortened(line, LONGEST_MOMENT) for line in folded(discussion(material))]
    lines = in_order([*taken, *others])
    dated = [line for line in lines if line.day]
    most = material.scaled(MOST_ON_A_SUBJECT if material.about else MOST_MOMENTS)
    chosen = _on_a_subject(material, dated, most) if material.about else _of_a_project(material, dated, most)
    material.pass_over(reversed(dated))
    opening = ""
    if chosen:
        is_all = {note for line in chosen for note in (*line.notes, *line.context)} >= {line.notes[0] for line in dated}
        opening = f"{'Everything on record' if is_all else 'The main events'} {material.period or span_of(dated)}."
        if undated := sum(not line.day for line in lines):
            opening += f" Not shown: {counted(undated, 'note')} with no known day."
    table = as_register((DAY, STAGE, *(() if material.about else (SUBJECT,))), EVENT, known=material.about)
    chosen = without_repeated_titles(chosen)
    return [Section("What happened", chosen, table, holds="anything with a known day", opening=opening)]


def _on_a_subject(material: Material, lines: list[Line], most: int) -> list[Line]:
    """Its decisions, its first and last moments, and the most telling of the rest."""
    novelty = Novelty(material, lines)
    if len(lines) <= most / 2:
        return without_routine(lines, novelty)
    taken = sorted(filter(outcome_of, lines[::-1]), key=lambda line: outcome_of(line) not in VERDICTS)
    telling = [line for line in lines if not outcome_of(line) and not novelty.is_routine(line)]
    ends = [lines[0], *telling[-1:], lines[-1]]
    ranked = {id(line): line for line in (*ends, *taken, *novelty.ranked(telling, taken))}
    return in_order(list(ranked.values())[:most])


def _of_a_project(material: Material, lines: list[Line], most: int) -> list[Line]:
    """Verdicts first, then other decisions, then news."""
    taken = [line for line in lines if outcome_of(line)]
    lines = taken if len(taken) >= most else lines
    substance, salience = Substance(lines), Salience(material)
    lines = substance.business(lines) or lines
    events = [line for line in lines if outcome_of(line) or (not line.entry and substance.tells(line))]
    lines = events if len(events) >= FEWEST_EVENTS else lines

    def rank(line: Line) -> tuple[bool, bool, float]:
        return outcome_of(line) in VERDICTS, bool(outcome_of(line)), substance.news(line) * salience.of(line)

    return in_order(sorted(lines, key=rank, reverse=True)[:most])
