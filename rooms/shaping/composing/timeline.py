"""The timeline: what happened, in order. On one subject it has every moment; on a project, the outcomes."""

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

MOST_MOMENTS, MOST_ON_A_SUBJECT = 60, 30
LONGEST_MOMENT = 55
EVENT = "Event"
STAGE = Detail("Stage", lambda line: OUTCOME.of(line) or (str(Kind(line.entry.kind).label) if line.entry else "Noted"))


def compose(material: Material) -> list[Section]:
    taken = [
        replace(line, remarks=tuple(each for each in line.remarks if each.startswith("Later")))
        for line in decisions(material, words=30)
        if not is_on_an_agenda(line)
    ]
    records = DecisionRecords(material, material.notes).files
    told = {note for line in taken for note in line.notes}
    others = [line for kind in (Kind.ACTION, Kind.RISK, Kind.QUESTION) for line in entry_lines(material, kind)]
    others = [line for line in others if line.notes[0] not in told]
    others += [shortened(line, LONGEST_MOMENT) for line in folded(discussion(material))]
    lines = in_order([*taken, *(line for line in others if line.notes[0].source_id not in records)])
    dated = [line for line in lines if line.day]
    if material.about:
        dated = without_routine(dated, Novelty(material, dated))
    chosen = _chosen(material, dated, material.scaled(MOST_ON_A_SUBJECT if material.about else MOST_MOMENTS))
    chosen = [*chosen[:1], *without_repeated_titles(chosen)[1:]] if material.about else chosen
    opening = ""
    if chosen:
        span = material.period or span_of(dated)
        opening = f"{'The main events' if len(chosen) < len(dated) else 'Everything on record'} {span}."
        if undated := sum(not line.day for line in lines):
            opening += f" Not shown: {counted(undated, 'note')} with no known day."
    table = as_register((DAY, STAGE, *(() if material.about else (SUBJECT,))), EVENT, known=material.about)
    return [Section("What happened", chosen, table, holds="anything with a known day", opening=opening)]


def _chosen(material: Material, lines: list[Line], most: int) -> list[Line]:
    """Verdicts first, then other decisions, then what was reported done."""
    if len(lines) <= most:
        return lines
    salience = Salience(material)

    def rank(line: Line) -> tuple[bool, bool, bool, float]:
        outcome = outcome_of(line)
        return outcome in VERDICTS, bool(outcome), material.reading(line.notes[0]).reports, salience.of(line)

    ranked = sorted(lines, key=rank, reverse=True)
    if material.about:
        taken = [line for line in ranked if outcome_of(line)]
        others = Novelty(material, lines).ranked([line for line in lines[:-1] if not outcome_of(line)], taken)
        ranked = [*taken, *([] if outcome_of(lines[-1]) else lines[-1:]), *others]
    material.pass_over(ranked)
    return in_order([line for line in ranked[:most] if material.about or any(rank(line)[:3])] or ranked[:most])
