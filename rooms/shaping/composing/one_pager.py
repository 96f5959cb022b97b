"""The one-pager. On a subject, or from dated records, it is a brief; on a manual or loose facts, an overview."""

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace

from loomworks.language.obligation import force_of
from rooms.manifestation.organising.labels import ASSORTED, VAGUE, proper_names, subject_of
from rooms.manifestation.organising.naming import FEELINGS
from rooms.manifestation.organising.words import stem
from rooms.memory.readings.vocabulary import Kind
from rooms.shaping.composing import brief
from rooms.shaping.composing.entry_forms import as_entry_points
from rooms.shaping.composing.parts import Line, Material, Section
from rooms.shaping.composing.presenting import as_dated_paragraphs, as_points
from rooms.shaping.composing.registers import is_a_record, open_entries
from rooms.shaping.composing.salience import Salience, has_figure
from rooms.shaping.composing.statements import (
    SUMMARY_HEADING,
    by_date,
    excluding,
    is_boilerplate,
    is_history,
    is_prose,
    on_topic,
    opening,
    passages,
    statements,
)

LONGEST_POINT = 36
LATER_SECTION = 0.93
# A sentence that opens like this is about a special case.
EXCEPTION = re.compile(r"If|When|Whenever|Unless|In (?:exceptional|rare|the event)|For the (?:initial|first)")


def compose(material: Material) -> list[Section]:
    if material.about or is_a_record(material):
        return brief.compose(material)
    salience = Salience(material)
    everything = statements(material, [group for group in material.groups if not is_boilerplate(group)])
    lines = [line for line in everything if is_prose(line)] or everything

    summary = [opening(line, 60) for line in lines if SUMMARY_HEADING.match(line.topic)][:1]
    summary = summary or _central([line for line in lines if not salience.is_petty(line)], salience)
    rest = excluding([line for line in lines if not is_history(line.notes[0])] or lines, summary)
    plans = salience.best(excluding(open_entries(material, Kind.ACTION), summary), material.scaled(3))
    plans = [replace(line, when=material.reading(line.notes[0]).stated_day) for line in plans]
    weighty = [line for line in excluding(rest, plans) if not salience.is_petty(line)]
    points = _key_points(weighty, salience, material.scaled(6), summary)
    figures = _short([part for line in excluding(rest, plans, points) for part in passages(line)])
    figures = _weightiest(list(filter(_gives_a_figure, figures)), points, salience, material.scaled(4))
    material.pass_over(salience.ranked(lines))
    return [
        Section("In brief", summary, as_dated_paragraphs, holds="what this is about, in two or three sentences"),
        Section("Key points", points, as_points, holds="the five or six main points", optional=True),
        Section("Figures", figures, as_points, holds="the key figures", optional=True),
        Section("What comes next", plans, as_entry_points, holds="the next steps", optional=True),
    ]


def _short(lines: list[Line]) -> list[Line]:
    return [line for line in lines if len(line.text.split()) <= LONGEST_POINT and is_prose(line)]


def _gives_a_figure(line: Line) -> bool:
    return has_figure(line.text) and not EXCEPTION.match(line.text) and not (line.day and line.notes[0].heading)


def _by_topic(lines: list[Line]) -> list[list[Line]]:
    topics: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        topics[line.topic].append(line)
    return list(topics.values())


def _central(lines: list[Line], salience: Salience) -> list[Line]:
    """With no summary to quote: a document's opening, or the most central fact about each main subject."""
    if not lines:
        return []
    largest = [line for line in lines if salience.share_of_largest_sum(line) == 1][:1]
    if lines[0].notes[0].heading:
        return [opening(lines[0], 60), *_short(excluding(largest, lines[:1]))]
    names = proper_names([line.notes[0] for line in lines])
    subjects = Counter(subject_of(line.notes[0], names) for line in lines)
    main = [name for name, count in subjects.most_common(3) if name and count >= max(4, len(lines) / 5)]
    pools = [[line for line in lines if subject_of(line.notes[0], names) == name] for name in main]
    if not pools:
        # People tend to begin a project's notes by saying what it is.
        first = min(lines, key=lambda line: line.notes[0].number)
        return [opening(first, 40), *_short(excluding(largest, [first]))]
    return [opening(_most_typical(pool, {stem(name) for name in main}), 40) for pool in pools]


def _most_typical(lines: list[Line], people: set[str]) -> Line:
    """The line made of the commonest words. A remark on someone else says less."""
    counts = Counter(word for line in lines for word in line.stems - people - VAGUE)

    def typicality(line: Line) -> float:
        commonest = sorted((counts[word] for word in line.stems), reverse=True)
        weight = 0.5 if len(line.stems & people) > 1 else 1
        return weight * sum(commonest[:4]) / (max(len(commonest), 8) + 8)

    return max(lines, key=typicality)


def _weightiest(figures: list[Line], points: list[Line], salience: Salience, count: int) -> list[Line]:
    """Large sums first, then short lines from topics that the key points have not covered."""
    covered = {line.topic for line in points}

    def rank(line: Line) -> tuple[bool, float, bool, int]:
        return salience.is_petty(line), -salience.share_of_largest_sum(line), line.topic in covered, len(line.text)

    topics = _by_topic(figures)
    return sorted(figures if len(topics) < 3 else [min(own, key=rank) for own in topics], key=rank)[:count]


def _lead(own: list[Line]) -> Line:
    """A section of a document opens with its point, unless it opens with a special case."""
    return next((line for line in own if not EXCEPTION.match(line.text)), own[0])


def _candidates(line: Line) -> list[Line]:
    """A long paragraph offers its opening, and any later sentence that sets a rule."""
    first = opening(line, 24)
    rules = [part for part in passages(line)[1:] if force_of(part.text) == "required" and part.text not in first.text]
    return [first, *filter(is_prose, rules)]


def _importance(lines: list[Line]) -> dict[str, float]:
    """A document puts the general before the exceptional. Among loose facts, what was done outweighs what was felt."""
    siblings: Counter[tuple[str, ...]] = Counter()
    found = {}
    for own in _by_topic(lines):
        if heading := own[0].notes[0].heading:
            size = sum(len(line.text) for line in own)
            found[own[0].topic] = math.log(1 + size) * LATER_SECTION ** siblings[heading[:-1]]
            siblings[heading[:-1]] += 1
        else:
            size = sum(len(line.text) for line in on_topic(own))
            found[own[0].topic] = math.log(1 + size) * (
                0.5 if own[0].topic.casefold().endswith((ASSORTED, *FEELINGS)) else 1
            )
    return found


def _key_points(lines: list[Line], salience: Salience, count: int, summary: list[Line]) -> list[Line]:
    firsts = {own[0].notes[0] for own in _by_topic(lines)}
    short = [part for line in lines for part in _candidates(line)]
    # Half of a list's lead-in promises more than it says, unless it is what the section opens with.
    short = [line for line in short if line.text not in line.notes[0].lead_in or line.notes[0] in firsts]
    topics = _by_topic([line for line in short if len(line.text.split()) <= LONGEST_POINT] or short)
    importance = _importance(lines)
    largest = sorted(topics, key=lambda own: -importance[own[0].topic])[:count]
    points: list[Line] = []
    for turn in range(count):
        for own in largest:
            left = excluding(own, points)
            if left and len(points) < count:
                # A section of a document opens with its point; loose facts have no such order.
                leads = turn == 0 and left[0].notes[0].heading
                points += [_lead(left)] if leads else salience.best(on_topic(left), 1, besides=[*summary, *points])
    chosen = {id(line) for line in points}
    return by_date([line for line in short if id(line) in chosen])
