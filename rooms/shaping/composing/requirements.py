"""The requirements specification: numbered statements by normative force."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise

from loomworks.language.obligation import force_of
from rooms.shaping.composing.parts import Line, Material, Piece, Section
from rooms.shaping.composing.presenting import TOPIC, as_paragraphs, as_table
from rooms.shaping.composing.statements import (
    HISTORY_HEADING,
    LEANS_BACK,
    SUMMARY_HEADING,
    is_boilerplate,
    is_prose,
    opening,
    passages,
    statements,
)

FORCES = {
    "required": ("Required", "anything that must be done"),
    "recommended": ("Recommended", "anything that should be done"),
    "optional": ("Optional", "anything that may be done"),
}
CONVENTIONS = (
    "Required statements must be met, recommended ones should be met unless there is good reason not to, and "
    "optional ones are permitted. Each reference carries the number of its note, so it stays the same between editions."
)
INFERRED = " Where a note was given no force, its own wording (must, should, may) decides."


def compose(material: Material) -> list[Section]:
    lines = statements(material)
    above = {id(line): before for before, line in pairwise(lines) if before.topic == line.topic}
    boilerplate = {group.label for group in material.groups if is_boilerplate(group)}
    by_force: dict[str, list[Line]] = {force: [] for force in (*FORCES, "informative")}
    inferred = False
    for line in lines:
        force = line.notes[0].force
        if force != "required" and HISTORY_HEADING.match(line.topic) and line.notes[0].stamp:
            continue  # A dated entry in a document's history reports a rule that is stated elsewhere.
        if force in FORCES and not _is_worded(line):
            by_force[force].append(_in_context(line, above.get(id(line))))
        elif line.topic not in boilerplate:
            for part in passages(line):
                by_force[worded := force_of(part.text)].append(_in_context(part, above.get(id(line))))
                inferred |= worded in FORCES and force not in FORCES
    scope = [opening(line, 80) for line in lines if SUMMARY_HEADING.match(line.topic) and is_prose(line)][:1]
    conventions = CONVENTIONS + INFERRED * inferred if any(by_force[force] for force in FORCES) else ""
    references = _References(len({line.topic for force in FORCES for line in by_force[force]}) > 1)
    return [
        Section("Scope", scope, as_paragraphs, optional=True),
        Section("Conventions", [], as_paragraphs, optional=True, opening=conventions),
        *(
            Section(
                title,
                by_force[force],
                references.table,
                holds=holds,
                optional=force != "required",
                complete=True,
            )
            for force, (title, holds) in FORCES.items()
        ),
    ]


def _in_context(line: Line, above: Line | None) -> Line:
    """A passage that opens "However, they…" needs the sentence that says who they are."""
    if above is None or not line.notes[0].heading or not LEANS_BACK.match(line.text) or not is_prose(above):
        return line
    lead = opening(above, 1)
    return replace(line, text=f"{lead.text} {line.text}", notes=(*line.notes, *lead.notes))


def _is_worded(line: Line) -> bool:
    """A paragraph of a document that owes its force to its wording. Each of its sentences speaks for itself."""
    note = line.notes[0]
    return bool(note.heading) and any(force_of(part.text) == note.force for part in passages(line))


class _References:
    """R-12 for a note's first statement, R-12.2 for its second, whichever sections they fall in."""

    def __init__(self, with_topics: bool) -> None:
        self.with_topics = with_topics
        self.given: Counter[int] = Counter()

    def table(self, lines: list[Line]) -> list[Piece]:
        lines = lines if self.with_topics else [replace(line, topic="") for line in lines]
        names = {id(line): self._next(line.notes[0].number) for line in lines}
        return as_table(("Ref", lambda line: names[id(line)]), TOPIC, ("Statement", lambda line: line.text))(lines)

    def _next(self, number: int) -> str:
        self.given[number] += 1
        return f"R-{number}" + (f".{self.given[number]}" if self.given[number] > 1 else "")
