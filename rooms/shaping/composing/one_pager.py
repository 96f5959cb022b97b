"""The one-pager: what this is, the main point of each large topic, the figures, and what comes next."""

import math
from collections import Counter, defaultdict

from loomworks.language.obligation import force_of
from rooms.manifestation.organising.labels import ASSORTED, VAGUE, proper_names, subject_of
from rooms.manifestation.organising.naming import FEELINGS
from rooms.manifestation.organising.words import stem
from rooms.shaping.composing import cues
from rooms.shaping.composing.parts import Line, Material, Section
from rooms.shaping.composing.picking import (
    Salience,
    by_date,
    excluding,
    is_boilerplate,
    is_history,
    is_prose,
    matching,
    not_overtaken,
    on_topic,
    opening,
    passages,
    statements,
)
from rooms.shaping.composing.presenting import as_dated_paragraphs, as_points

LONGEST_POINT = 36
LATER_SECTION = 0.93


def compose(material: Material) -> list[Section]:
    notes = material.notes
    salience = Salience(notes)
    everything = statements([group for group in material.groups if not is_boilerplate(group)])
    lines = [line for line in everything if is_prose(line)] or everything

    summary = [opening(line, 60) for line in lines if cues.SUMMARY_HEADING.match(line.topic)][:1]
    summary = summary or _central(lines)
    rest = excluding([line for line in lines if not is_history(line.notes[0])] or lines, summary)
    plans = _short(matching(rest, cues.PLAN.search))
    plans = by_date(salience.best(not_overtaken(plans, lines), material.scaled(3)))
    points = _key_points(excluding(rest, plans), salience, material.scaled(6), summary)
    figures = _short([part for line in excluding(rest, plans, points) for part in passages(line)])
    figures = list(filter(_gives_a_figure, figures))
    figures = _briefest(figures, points, material.scaled(4))
    return [
        Section(
            "In brief", summary, as_dated_paragraphs, holds="what this is about, in two or three sentences", pool=notes
        ),
        Section("Key points", points, as_points, holds="the five or six main points", pool=notes, optional=True),
        Section("Figures", figures, as_points, holds="up to three key figures", pool=notes, optional=True),
        Section("What comes next", plans, as_points, holds="up to three next steps", pool=notes, optional=True),
    ]


def _short(lines: list[Line]) -> list[Line]:
    return [line for line in lines if len(line.text.split()) <= LONGEST_POINT and is_prose(line)]


def _gives_a_figure(line: Line) -> bool:
    aside = cues.LONG_AGO.search(line.text) or cues.SENTIMENT.search(line.text) or cues.EXCEPTION.match(line.text)
    return bool(cues.has_figure(line.text) and not aside and not (line.day and line.notes[0].heading))


def _by_topic(lines: list[Line]) -> list[list[Line]]:
    topics: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        topics[line.topic].append(line)
    return list(topics.values())


def _central(lines: list[Line]) -> list[Line]:
    """With no summary to quote: a document's opening, or the most central fact about each main subject."""
    if not lines or lines[0].notes[0].heading:
        return [opening(line, 60) for line in lines[:1]]
    names = proper_names([line.notes[0] for line in lines])
    subjects = Counter(subject_of(line.notes[0], names) for line in lines)
    main = [name for name, count in subjects.most_common(3) if name and count >= max(4, len(lines) / 5)]
    pools = [[line for line in lines if subject_of(line.notes[0], names) == name] for name in main]
    if not pools:
        # People tend to begin a project's notes by saying what it is.
        return [opening(min(lines, key=lambda line: line.notes[0].number), 40)]
    return [opening(_most_typical(pool, {stem(name) for name in main}), 40) for pool in pools]


def _most_typical(lines: list[Line], people: set[str]) -> Line:
    """The line made of the commonest words. An act says more than a feeling, or than a remark on someone else."""
    counts = Counter(word for line in lines for word in line.stems - people - VAGUE)

    def typicality(line: Line) -> float:
        commonest = sorted((counts[word] for word in line.stems), reverse=True)
        weight = (1.5 if cues.happened(cues.STEP, line.text) else 1) * (0.5 if len(line.stems & people) > 1 else 1)
        return weight * sum(commonest[:4]) / (max(len(commonest), 8) + 8)

    return max(lines, key=typicality)


def _briefest(figures: list[Line], points: list[Line], count: int) -> list[Line]:
    """Short ones first, and from topics that the key points have not covered."""
    covered = {line.topic for line in points}
    topics = _by_topic(figures)
    spread = figures if len(topics) < 3 else [min(own, key=lambda line: len(line.text)) for own in topics]
    chosen = {
        id(line)
        for line in sorted(spread, key=lambda line: (line.topic in covered, bool(line.day), len(line.text)))[:count]
    }
    return [line for line in figures if id(line) in chosen]


def _lead(own: list[Line]) -> Line:
    """A section of a document opens with its point, unless it opens with a special case."""
    return next((line for line in own if not cues.EXCEPTION.match(line.text)), own[0])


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
            size = sum(len(line.text) for line in on_topic(own) if not cues.SENTIMENT.search(line.text))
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
