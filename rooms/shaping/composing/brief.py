"""The brief: where a subject stands, what was decided and why, what is open, and how it got there."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date, timedelta
from functools import partial

from loomworks.text import counted
from rooms.memory.readings.reader.people import may_be_a_thing
from rooms.memory.readings.vocabulary import Kind
from rooms.shaping.composing.decision_records import DecisionRecords
from rooms.shaping.composing.definitions import definition
from rooms.shaping.composing.entry_forms import DAY, as_entry_points, as_register
from rooms.shaping.composing.folding import folded
from rooms.shaping.composing.history import Novelty, with_mentions_folded, without_repeated_titles
from rooms.shaping.composing.parts import Line, Material, Section
from rooms.shaping.composing.passages import names, shortened, word_count
from rooms.shaping.composing.registers import (
    VERDICTS,
    can_be_counted,
    decisions,
    discussion,
    in_order,
    is_on_an_agenda,
    is_undertaken,
    listing_actions,
    open_entries,
    outcome_of,
    span_of,
    standing,
    still_current,
)
from rooms.shaping.composing.salience import Salience, are_alike
from rooms.shaping.composing.statements import tidy
from rooms.shaping.composing.substance import Substance

WORDS = 550  # With its headings and sources, a page.
WORDS_FOR_DECISIONS, WORDS_FOR_WHAT_IS_OPEN = 250, 70
LONGEST_MOMENT = 50
LATELY = timedelta(days=45)
RECENT = 20  # Decisions, in a brief on a whole project.
SQUARELY = 0.68  # Of the strength of the line that is most on the subject.
BESIDES_ITS_TEXT = 15  # The room, in words, that a line's date, citation and source take.
A_HEADING = 40  # The room, in words, that one more section's heading takes.


def compose(material: Material) -> list[Section]:
    if all(material.reading(note).only_added for note in material.notes):
        material = replace(material, readings={id: replace(each, day=None) for id, each in material.readings.items()})
    taken = [line for line in decisions(material, words=110 if material.about else 45) if not is_on_an_agenda(line)]
    taken = taken if material.about else [replace(line, excerpt=()) for line in Substance(taken).business(taken)]
    records, with_lists = DecisionRecords(material, material.notes).files, listing_actions(material)
    talk = [shortened(line, LONGEST_MOMENT) for line in folded(discussion(material), across_days=True)]
    waiting = [line for line in open_entries(material, Kind.ACTION) if is_undertaken(line, with_lists)]
    waiting = [line for line in waiting if not _only_its_owner_is_the_subject(line, material.about)]
    waiting = in_order([*waiting, *open_entries(material, Kind.QUESTION), *open_entries(material, Kind.RISK)])
    novelty = Novelty(material, [*taken, *talk, *waiting] if material.about or not taken else [])
    page = _Page(material.scaled(WORDS))

    best = max((_strength(material, line) for line in (*taken, *talk)), default=1)
    central = [line for line in taken if _strength(material, line) >= SQUARELY * best]
    if material.about:
        lead, opening = page.take(_lead(material, standing(central), talk, novelty, best), page.room), ""
        by_weight = sorted(central, key=lambda line: _weight(material, line), reverse=True)
    else:
        lead, opening = [], _extent(material, taken, talk, still_current(material, waiting, [*taken, *talk]))
        by_weight = Salience(material).ranked(standing(taken)[-material.scaled(RECENT) :])
    defined = page.take(definition(material), page.room) if lead else []
    page.room -= A_HEADING * len(defined)
    decided = page.take(
        by_weight, material.scaled(WORDS_FOR_DECISIONS) if material.about and talk else page.room * 4 // 5
    )
    current = [
        line
        for line in still_current(material, waiting, [*taken, *talk])
        if _strength(material, line) >= SQUARELY * best
    ]
    still_open = page.take(reversed(current), material.scaled(WORDS_FOR_WHAT_IS_OPEN) if material.about else page.room)
    moments = [line for line in (*talk, *waiting) if line.notes[0].source_id not in records]
    moments = [line for line in moments if not any(each.text in line.text for each in defined)]
    ranked = novelty.ranked(moments, besides=page.lines)
    telling = [line for line in ranked if not novelty.is_routine(line) and _strength(material, line) >= best / 2]
    offered = telling if len(telling) > 2 or taken else ranked
    history = page.take(offered, page.room) if material.about or not taken else []
    history = with_mentions_folded(in_order(history), novelty)
    material.pass_over([*by_weight, *reversed(taken), *ranked, *moments])

    lines = iter(without_repeated_titles([*lead, *in_order(decided), *in_order(still_open), *history]))
    lead, decided, still_open, history = ([next(lines) for _ in own] for own in (lead, decided, still_open, history))

    points = partial(as_entry_points, known=material.about)
    is_dated = any(line.when for line in history)
    return [
        Section("Background", defined, partial(points, kind="paragraph"), holds="what the subject is", optional=True),
        Section(
            "Where it stands",
            lead,
            partial(points, kind="paragraph"),
            holds="this subject",
            complete=True,
            opening=opening,
        ),
        Section("What was decided", decided, points, holds="decisions", optional=True, complete=True),
        Section("What is open", still_open, points, holds="what is still open", optional=True),
        Section(
            "How it got here" if is_dated else "Details",
            history,
            as_register((DAY,), "What happened", known=material.about),
            holds="a short history",
            optional=True,
        ),
    ]


class _Page:
    def __init__(self, room: int) -> None:
        self.room = room
        self.lines: list[Line] = []

    def take(self, lines: Iterable[Line], words: int) -> list[Line]:
        """Those that fit and that say something not yet said. The first of all always fits."""
        already, words = len(self.lines), min(words, self.room)
        for line in lines:
            if self.lines and words < BESIDES_ITS_TEXT + 5:
                break
            size = word_count(" ".join((line.text, *line.remarks))) + BESIDES_ITS_TEXT
            if (size <= words or not self.lines) and not any(_repeats(line, other) for other in self.lines):
                self.lines.append(line)
                words, self.room = words - size, self.room - size
        return self.lines[already:]


def _repeats(line: Line, other: Line) -> bool:
    if line.when == other.when and (line.text in other.text or (other.text in line.text and line.notes == other.notes)):
        return True
    if line.entry and line.notes == other.notes and tidy(line.notes[0].text[slice(*line.entry.span)]) in other.text:
        return True
    return not line.entry and not line.stems - other.stems and are_alike(line, other)


def _only_its_owner_is_the_subject(line: Line, about: str) -> bool:
    """A brief on the treasurer's post is not about every task that the treasurer was given."""
    owner = line.entry.owner if line.entry and not may_be_a_thing(line.entry.owner) else ""
    if not (about and owner and names(owner.replace("-", " "), about.replace("-", " "))):
        return False
    label, _, task = line.text.partition(": ")  # A later mention may spell the owner otherwise.
    is_theirs = task and names(owner.replace("-", " "), label.replace("-", " "))
    return not names(task if is_theirs else line.text.replace(owner, ""), about)


def _strength(material: Material, line: Line) -> float:
    focus = material.focus.get(line.notes[0].id)
    return round(focus.strength, 1) if focus else 1.0


def _weight(material: Material, line: Line) -> tuple[bool, bool, date]:
    """Verdicts, then what is squarely on the subject, and the latest first."""
    return outcome_of(line) in VERDICTS, _strength(material, line) >= 0.9, line.day or date.min


def _extent(material: Material, taken: list[Line], talk: list[Line], waiting: list[Line]) -> str:
    """A whole project has no one sentence that says where it stands."""
    told = [counted(len(taken), "decision"), *([counted(len(waiting), "open matter")] if waiting else [])]
    span = span_of([*taken, *talk])
    if not can_be_counted(material):
        return "The main recent decisions follow." if taken else ""
    return f"The record {span} holds {' and '.join(told)}. The main recent ones follow." if taken and span else ""


def _lead(material: Material, taken: list[Line], talk: list[Line], novelty: Novelty, best: float) -> list[Line]:
    """The latest news, if it came after the latest decision that is squarely on the subject; and that decision."""
    central = [line for line in talk if _strength(material, line) >= SQUARELY * best]
    telling = [line for line in central if not novelty.is_routine(line)] or ([] if taken else central)
    lead = taken[-1:]
    if not telling:
        return lead
    if not telling[-1].day:
        return lead or [max(telling, key=lambda line: _strength(material, line))]
    is_later = not lead or not lead[-1].day or telling[-1].day > lead[-1].day
    if not is_later:
        return lead
    # Talk of the last few weeks does not displace the news that came just before it.
    latest = [line for line in telling if line.day and telling[-1].day - line.day <= LATELY]
    news = [
        line
        for line in latest
        if novelty.substance.tells(line) and (not lead or (line.day or date.min) > (lead[-1].day or date.min))
    ]
    return [news[-1], *lead] if news else [*lead, latest[-1]]
