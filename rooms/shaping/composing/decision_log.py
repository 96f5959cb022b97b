"""The decision log: what was decided, when and why, and what is still open."""

from rooms.manifestation.organising.words import capitalised
from rooms.shaping.composing import cues
from rooms.shaping.composing.parts import Line, Material, Section
from rooms.shaping.composing.picking import Salience, by_date, excluding, is_prose, matching, statements
from rooms.shaping.composing.presenting import DATE, as_points, as_table, as_timeline


def compose(material: Material) -> list[Section]:
    notes = material.notes
    salience = Salience(notes)
    lines = statements(material.groups)
    still_open = matching(lines, cues.OPEN_QUESTION.search)
    rest = excluding(lines, still_open)
    listed = [line for line in rest if _under_a_decision_heading(line)]
    taken = listed + matching(excluding(rest, listed), lambda text: cues.happened(cues.DECISION, text))
    rest = excluding(rest, taken)
    steps = matching(rest, lambda text: cues.is_recent(cues.STEP, text))
    rules = [line for line in matching(excluding(rest, steps), cues.AUTHORITY.search) if is_prose(line)]
    table = as_table(
        ("Ref", lambda line: f"DEC-{line.notes[0].number}"),
        DATE,
        ("Decision", lambda line: _split(line)[0]),
        ("Reason", lambda line: _split(line)[1]),
    )
    return [
        Section("Decisions", by_date(taken), table, holds="a decision that was taken", pool=notes, complete=True),
        Section(
            "Steps taken",
            by_date(salience.best(steps, material.scaled(15))) if len(steps) > 1 or not taken else [],
            as_timeline("Step"),
            holds="steps that commit someone, though no decision is recorded",
            optional=True,
        ),
        Section(
            "Still open",
            by_date(still_open),
            as_timeline("Matter"),
            holds="open questions",
            optional=True,
            pool=notes,
        ),
        Section(
            "How decisions are made",
            salience.best(rules, material.scaled(6)),
            as_points,
            holds="who decides, and by what rule",
            optional=True,
        ),
    ]


def _under_a_decision_heading(line: Line) -> bool:
    heading = line.notes[0].heading
    return bool(heading and cues.DECISION_HEADING.search(heading[-1]))


def _split(line: Line) -> tuple[str, str]:
    """The decision and its reason, where one sentence gives both."""
    parts = cues.REASON.split(line.text, maxsplit=1)
    if len(parts) == 1 or ". " in parts[1] or len(parts[0].split()) < 3:
        return line.text, ""
    return f"{parts[0]}.", capitalised(parts[1])
