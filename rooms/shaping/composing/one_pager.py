"""The one-pager: what this is, the main point of each large topic, the figures, and what comes next."""

from collections import defaultdict

from rooms.shaping.composing import cues
from rooms.shaping.composing.parts import Line, Material, Section
from rooms.shaping.composing.picking import (
    Salience,
    by_date,
    excluding,
    is_boilerplate,
    is_prose,
    matching,
    opening,
    statements,
)
from rooms.shaping.composing.presenting import as_paragraphs, as_topic_bullets

LONGEST_POINT = 36


def compose(material: Material) -> list[Section]:
    notes = material.notes
    salience = Salience(notes)
    everything = statements([group for group in material.groups if not is_boilerplate(group)])
    lines = [line for line in everything if is_prose(line)] or everything

    summary = [opening(line, 60) for line in lines if cues.SUMMARY_HEADING.match(line.topic)][:1]
    summary = summary or [opening(line, 40) for line in salience.best(lines, 2 if len(lines) > 8 else 1)]
    rest = excluding(lines, summary)
    plans = _short(matching(rest, cues.PLAN.search))
    # Old plans have been overtaken, so only the latest few compete.
    plans = by_date(salience.best(by_date(plans)[-5:], material.scaled(3)))
    points = _key_points(excluding(rest, plans), salience, material.scaled(6), summary)
    figures = _short(matching(excluding(rest, plans, points), cues.FIGURE.search))
    figures = salience.best(_one_for_each_topic(figures, salience), material.scaled(3))
    return [
        Section("In brief", summary, as_paragraphs, holds="what this is about, in two or three sentences", pool=notes),
        Section("Key points", points, as_topic_bullets, holds="the five or six main points", pool=notes, optional=True),
        Section("Figures", figures, as_topic_bullets, holds="up to three key figures", pool=notes, optional=True),
        Section("What comes next", plans, as_topic_bullets, holds="up to three next steps", pool=notes, optional=True),
    ]


def _short(lines: list[Line]) -> list[Line]:
    return [line for line in lines if len(line.text.split()) <= LONGEST_POINT and is_prose(line)]


def _by_topic(lines: list[Line]) -> list[list[Line]]:
    topics: dict[str, list[Line]] = defaultdict(list)
    for line in lines:
        topics[line.topic].append(line)
    return list(topics.values())


def _one_for_each_topic(lines: list[Line], salience: Salience) -> list[Line]:
    topics = _by_topic(lines)
    return lines if len(topics) < 3 else [max(own, key=salience.of) for own in topics]


def _key_points(lines: list[Line], salience: Salience, count: int, summary: list[Line]) -> list[Line]:
    short = [opening(line, 24) for line in lines]
    topics = _by_topic([line for line in short if len(line.text.split()) <= LONGEST_POINT] or short)
    sizes = {own[0].topic: sum(len(note.text) for line in own for note in line.notes) for own in _by_topic(lines)}
    largest = sorted(topics, key=lambda own: -sizes[own[0].topic])[:count]
    points: list[Line] = []
    for turn in range(count):
        for own in largest:
            left = excluding(own, points)
            if left and len(points) < count:
                # A section of a document opens with its point; loose facts have no such order.
                leads = turn == 0 and left[0].notes[0].heading
                points += left[:1] if leads else salience.best(left, 1, besides=[*summary, *points])
    chosen = {id(line) for line in points}
    return by_date([line for line in short if id(line) in chosen])
