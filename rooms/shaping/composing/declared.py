"""A type that people declared: each section takes the notes that fit its rule and that no earlier section took."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from loomworks.language.obligation import force_of
from rooms.manifestation.organising.material import Note
from rooms.shaping.composing import cues
from rooms.shaping.composing.parts import Material, Present, Section
from rooms.shaping.composing.picking import Salience, by_date, statements, whole_notes
from rooms.shaping.composing.presenting import DATE, TOPIC, as_points, as_table, as_written
from rooms.shaping.composing.selecting import Words

# What a section may take: its name on the page, and its test.
TAKES: dict[str, tuple[str, Callable[[Note], object]]] = {
    "matching": ("Notes that match its words", lambda note: True),
    "decisions": ("Decisions", lambda note: cues.happened(cues.DECISION, note.text)),
    "progress": ("Progress", lambda note: cues.happened(cues.PROGRESS, note.text)),
    "risks": ("Risks and problems", lambda note: cues.is_problem(note.text)),
    "plans": ("Plans", lambda note: cues.PLAN.search(note.text)),
    "figures": ("Figures and dates", lambda note: cues.has_figure(note.undated)),
    "requirements": ("Requirements", lambda note: note.force == "required" or force_of(note.text) == "required"),
    "rest": ("Everything not used elsewhere", lambda note: True),
}
FORMS: dict[str, tuple[str, Present]] = {
    "prose": ("As written", as_written),
    "list": ("A list", as_points),
    "table": ("A table", as_table(DATE, TOPIC, ("Detail", lambda line: line.text))),
}


def compose(material: Material) -> list[Section]:
    salience = Salience(material.notes)
    used: set[Note] = set()
    sections: dict[int, Section] = {}
    for index, rule in sorted(enumerate(material.sections), key=lambda pair: pair[1].get("takes") == "rest"):
        sections[index] = section = _section(rule, material, used, salience)
        used.update(note for line in section.lines for note in line.notes)
    return [sections[index] for index in sorted(sections)]


def _section(rule: dict[str, Any], material: Material, used: set[Note], salience: Salience) -> Section:
    takes, form = rule.get("takes", "matching"), rule.get("form", "prose")
    words = Words(rule.get("words") or (rule["title"].replace(" and ", ", ").split(",") if takes == "matching" else []))
    test = TAKES[takes][1]
    groups = [
        replace(
            group,
            notes=[n for n in group.notes if n not in used and test(n) and (not words or words.match(n, group.label))],
        )
        for group in material.groups
    ]
    if form == "prose":
        lines = [line for group in groups for line in whole_notes(group.notes, group.label)]
    else:
        lines = by_date(statements(groups))
    if limit := rule.get("limit"):
        lines = salience.best(lines, material.scaled(limit))
    return Section(rule["title"], lines, FORMS[form][1], holds=f"“{rule['title']}”", complete=not limit)
