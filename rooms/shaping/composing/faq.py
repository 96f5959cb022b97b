"""The FAQ: the reader's questions, each with a short answer."""

import re
from collections import defaultdict
from dataclasses import replace

from rooms.manifestation.organising.labels import proper_names
from rooms.manifestation.organising.material import Group, Note, owner_of, runs
from rooms.manifestation.organising.themes import GENERAL
from rooms.manifestation.organising.words import stems
from rooms.shaping.composing import cues, questions
from rooms.shaping.composing.handbook import paths
from rooms.shaping.composing.parts import Line, Material, Section
from rooms.shaping.composing.picking import Salience, by_date, excluding, is_boilerplate, statements, whole_notes
from rooms.shaping.composing.presenting import as_bullets, as_paragraphs, as_written

ANSWER_WORDS = 110
LONGEST_LIST = 15
QUESTIONS_IN_A_TOPIC = 3
ANSWERS = 3
_ASKED = re.compile(r"(?:Q(?:uestion)?[:.] ?)?([^.?!\n]{8,200}\?)\s+(?:A(?:nswer)?[:.] ?)?(\S.*)", re.S)


def compose(material: Material) -> list[Section]:
    names = proper_names(material.notes)
    salience = Salience(material.notes)
    groups = [group for group in material.groups if not is_boilerplate(group)] or material.groups
    asked: set[str] = set()
    parts: dict[str, list[Section]] = defaultdict(list)
    for path, group in paths(groups):
        if any(note.heading or note.layout or note.locator for note in group.notes):
            lines = whole_notes(_opening_notes(group, material.scaled(ANSWER_WORDS)), group.label)
            question = questions.about_group(group, names)
            parts[path[-2] if len(path) > 1 else "General"].append(Section(question, lines, as_written, 2))
        else:
            parts[group.label] += _about_facts(group, material, names, salience, asked)
    sections = []
    for title, own in parts.items():
        if own and len(parts) > 1:
            sections.append(Section(title, [], as_paragraphs))
        sections += [replace(section, level=2 if len(parts) > 1 else 1) for section in own]
    return sections or [Section("Questions", [], as_paragraphs, holds="anything that answers a question")]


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
    group: Group, material: Material, names: frozenset[str], salience: Salience, asked: set[str]
) -> list[Section]:
    lines = statements([group])
    answers: dict[str, list[Line]] = defaultdict(list)
    written_out = []
    for line in lines:
        if match := _ASKED.match(line.text):
            written_out.append(Section(match[1], [replace(line, text=match[2])], as_paragraphs))
        elif line.text.startswith(owner_of(group)):
            question = questions.about_statement(line.text, names)
            if question and question not in asked:
                answers[question].append(line)
    small = len(material.groups) < 4 or len(lines) <= 2 * ANSWERS + QUESTIONS_IN_A_TOPIC
    best = sorted(answers, key=lambda question: -sum(map(salience.of, answers[question])))
    best = best[: len(best) if small else material.scaled(QUESTIONS_IN_A_TOPIC)]
    asked.update(best)
    sections = written_out + [
        Section(question, by_date(salience.best(own, material.scaled(ANSWERS))), as_bullets)
        for question, own in answers.items()
        if question in best
    ]
    rest = excluding(lines, *(section.lines for section in sections))
    events = [
        line for line in rest if line.day and any(cues.happened(cue, line.text) for cue in (cues.STEP, cues.PROGRESS))
    ]
    # The question names the topic, so its answers must be on it.
    topic = set(stems(group.label.removeprefix(f"{owner_of(group)}: ")))
    events = [line for line in events if line.stems & topic or group.label.endswith(("background", GENERAL))]
    if events:
        chosen = by_date(salience.best(events, material.scaled(ANSWERS + 1)))
        sections.insert(0, Section(questions.about_events(group, names), chosen, as_bullets))
    elif rest and (small or not sections):
        question = "What else should I know?" if sections else "What are the main points?"
        sections.append(Section(question, by_date(salience.best(rest, material.scaled(2 * ANSWERS))), as_bullets))
    return sections
