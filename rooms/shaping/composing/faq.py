"""The FAQ: the reader's questions, each with a short answer."""

import re
from collections import defaultdict
from dataclasses import replace
from functools import partial

from rooms.manifestation.organising.labels import proper_names
from rooms.manifestation.organising.material import Group, Note, owner_of, runs
from rooms.manifestation.organising.themes import GENERAL
from rooms.memory.readings.reader.subjects import identifiers_in, subject_key
from rooms.memory.readings.vocabulary import Kind
from rooms.shaping.composing import questions
from rooms.shaping.composing.entry_forms import as_entry_points, matter_of
from rooms.shaping.composing.handbook import paths
from rooms.shaping.composing.history import titled
from rooms.shaping.composing.parts import Line, Material, Section
from rooms.shaping.composing.presenting import as_bullets, as_paragraphs, as_written
from rooms.shaping.composing.registers import (
    VERDICTS,
    decisions,
    in_order,
    is_a_record,
    is_undertaken,
    listing_actions,
    open_entries,
    outcome_of,
    standing,
    still_current,
)
from rooms.shaping.composing.salience import Salience
from rooms.shaping.composing.statements import (
    by_date,
    excluding,
    is_boilerplate,
    on_topic,
    statements,
    whole_notes,
)
from rooms.shaping.composing.substance import Substance

ANSWER_WORDS = 110
LONGEST_LIST = 15
QUESTIONS_IN_A_PART = 5
FEW_FACTS = 40
ANSWERS, SUBJECTS = 3, 20
_ASKED = re.compile(r"(?:Q(?:uestion)?[:.] ?)?([^.?!\n]{8,200}\?)\s+(?:A(?:nswer)?[:.] ?)?(\S.*)", re.S)


def compose(material: Material) -> list[Section]:
    if is_a_record(material) and (asked_of_a_record := _about_decisions(material)):
        return asked_of_a_record
    names = proper_names(material.notes)
    salience = Salience(material)
    groups = [group for group in material.groups if not is_boilerplate(group)] or material.groups
    parts: dict[str, list[Section]] = defaultdict(list)
    loose: dict[str, list[Group]] = defaultdict(list)
    for path, group in paths(groups):
        group = replace(group, notes=[note for note in group.notes if not material.reading(note).boilerplate])
        if not group.notes:
            continue
        if any(note.heading or note.layout or note.locator for note in group.notes):
            lines = whole_notes(_opening_notes(group, material.scaled(ANSWER_WORDS)), group.label)
            question = questions.about_group(group, names)
            parts[path[-2] if len(path) > 1 else GENERAL].append(Section(question, lines, as_written, 2))
        else:
            loose[owner_of(group) or GENERAL].append(group)
    asked: set[str] = set()
    for title, topics in loose.items():
        parts[title] += _about_facts(topics, material, names, salience, asked)
    sections = []
    for title, own in parts.items():
        if own and len(parts) > 1:
            sections.append(Section(title, [], as_paragraphs))
        sections += [replace(section, level=2 if len(parts) > 1 else 1) for section in own]
    return sections or [Section("Questions", [], as_paragraphs, holds="anything that answers a question")]


def _about_decisions(material: Material) -> list[Section]:
    """Of minutes, people ask what was decided. Subjects with a verdict come first, then those most decided on."""
    taken = [replace(line, excerpt=()) for line in decisions(material, words=ANSWER_WORDS // 2)]
    taken = Substance(taken).business(standing(taken))
    if not taken:
        return []
    by_subject: dict[str, list[Line]] = defaultdict(list)
    for line in reversed(taken):
        by_subject[subject_key(matter_of(line))].append(line)
    others = by_subject.pop("", [])
    main = sorted(
        by_subject.values(), key=lambda own: (any(outcome_of(line) in VERDICTS for line in own), len(own)), reverse=True
    )
    main = main[: material.scaled(SUBJECTS)]
    sections = []
    for own in main:
        matter, points = titled(own), partial(as_entry_points, known=matter_of(own[0]))
        named = matter if any(not each.start for each in identifiers_in(matter)) else f"“{matter}”"
        sections.append(Section(f"What was decided about {named}?", own[:ANSWERS], points))
    with_lists = listing_actions(material)
    waiting = [line for line in open_entries(material, Kind.ACTION) if is_undertaken(line, with_lists)]
    waiting = still_current(material, in_order([*waiting, *open_entries(material, Kind.QUESTION)]), taken)
    material.pass_over(reversed(taken))
    most = material.scaled(2 * ANSWERS)
    lately = f"What {'else ' * bool(main)}has been decided lately?"
    return [
        *sections,
        Section(lately, others[:most], as_entry_points, optional=True),
        Section("What is still open?", waiting[-most:], as_entry_points, optional=True),
    ]


def _opening_notes(group: Group, words: int) -> list[Note]:
    """Whole passages from the start of a section, until the answer is long enough."""
    kept: list[Note] = []
    for run in runs(group.notes):
        size = sum(len(note.body.split()) for note in run[:LONGEST_LIST])
        # A list is never cut, because a part of one reads as the whole.
        if kept and (size > words or len(run) > LONGEST_LIST):
            break
        kept += run
        words -= size
    return kept


def _about_facts(
    groups: list[Group], material: Material, names: frozenset[str], salience: Salience, asked: set[str]
) -> list[Section]:
    """A question for each topic, and those that single statements answer. `groups` are one person's, or nobody's."""
    lines = statements(material, groups)
    small = len(lines) <= FEW_FACTS
    answers: dict[str, list[Line]] = defaultdict(list)
    direct = []
    for line in lines:
        if match := _ASKED.match(line.text):
            direct.append(Section(match[1], [replace(line, text=match[2])], as_paragraphs))
            continue
        question = questions.about_statement(line.text, names)
        if question and question not in asked and line.text.startswith(owner_of(groups[0])):
            answers[question].append(line)
    best = sorted(answers, key=lambda question: -sum(map(salience.of, answers[question])))
    best = best if small else best[: material.scaled(max(QUESTIONS_IN_A_PART, len(groups) // 2))]
    asked.update(best)
    direct += [
        Section(question, by_date(salience.best(own, material.scaled(ANSWERS))), as_bullets)
        for question, own in answers.items()
        if question in best
    ]

    rest: dict[str, list[Line]] = defaultdict(list)
    for line in excluding(lines, *(section.lines for section in direct)):
        rest[line.topic].append(line)
    topical: dict[str, list[Line]] = defaultdict(list)
    for group in groups:
        if own := rest.pop(group.label, None):
            own = own if small else _on_subject(own, group)
            chosen = Salience(material, group.notes).best(own, material.scaled(2 * ANSWERS if small else ANSWERS + 1))
            topical[questions.about_topic(group, names)] += chosen
    by_topic = [Section(question, by_date(own), as_bullets) for question, own in topical.items()]
    return direct + by_topic if small else by_topic + direct


def _on_subject(lines: list[Line], group: Group) -> list[Line]:
    """A cluster has strays. Its answers are about its person, and use the words of its name where enough do."""
    lines = [line for line in lines if line.text.startswith(owner_of(group))] or lines
    return named if len(named := on_topic(lines)) >= ANSWERS else lines
