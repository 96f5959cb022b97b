"""A type that people declared: each section takes the notes that fit its rule and that no earlier section took."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from loomworks.language.obligation import force_of
from rooms.manifestation.organising.material import Note
from rooms.memory.readings.vocabulary import Kind
from rooms.shaping.composing.parts import Material, Present, Section
from rooms.shaping.composing.presenting import DATE, TOPIC, as_points, as_table, as_written
from rooms.shaping.composing.readings import Reading
from rooms.shaping.composing.salience import Salience, has_figure
from rooms.shaping.composing.selecting import Words
from rooms.shaping.composing.statements import by_date, statements, whole_notes


def _has(kind: str) -> Callable[[Note, Reading], object]:
    return lambda note, reading: any(entry.kind == kind for entry in reading.entries)


# What a section may take: its name on the page, and its test.
TAKES: dict[str, tuple[str, Callable[[Note, Reading], object]]] = {
    "matching": ("Notes that match its words", lambda *_: True),
    "decisions": ("Decisions", _has(Kind.DECISION)),
    "progress": ("Progress", lambda _, reading: reading.reports),
    "risks": ("Risks and problems", _has(Kind.RISK)),
    "plans": ("Actions", _has(Kind.ACTION)),
    "figures": ("Figures and dates", lambda note, _: has_figure(note.undated)),
    "requirements": ("Requirements", lambda note, _: "required" in (note.force, force_of(note.text))),
    "rest": ("Everything not used elsewhere", lambda *_: True),
}
FORMS: dict[str, tuple[str, Present]] = {
    "prose": ("As written", as_written),
    "list": ("A list", as_points),
    "table": ("A table", as_table(DATE, TOPIC, ("Detail", lambda line: line.text))),
}


def compose(material: Material) -> list[Section]:
    salience = Salience(material)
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

    def fits(note: Note, label: str) -> bool:
        return bool(note not in used and test(note, material.reading(note)) and (not words or words.match(note, label)))

    groups = [replace(group, notes=[n for n in group.notes if fits(n, group.label)]) for group in material.groups]
    if form == "prose":
        lines = [line for group in groups for line in whole_notes(group.notes, group.label)]
    else:
        lines = by_date(statements(material, groups))
    if limit := rule.get("limit"):
        material.pass_over(salience.ranked(lines))
        lines = salience.best(lines, material.scaled(limit))
    return Section(rule["title"], lines, FORMS[form][1], holds=f"“{rule['title']}”", complete=not limit)
