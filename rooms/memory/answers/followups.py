"""A question that leans on the one before it, made whole."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from uuid import UUID

from django.utils import timezone

from loomworks.language.periods import find_periods
from loomworks.language.words import FUNCTION_WORDS, content_terms, plain_words
from rooms.memory.answers.anchors import bare_numbers, identifiers_as_typed, written_names
from rooms.memory.answers.questions import Form, read_question, subject_of
from rooms.memory.search.selectors import QUERY_LIMIT

_GOES_ON = re.compile(
    r"^\W*(?:(?:ok|okay|thanks|right)\W+)?(?:(?:and |but )?(?:what|how) about|and|same (?:for|question for))\s+"
    r"(?!(?:wh\w+|how|is|are|was|were|do|does|did|has|have|can|will)\b)(?:for |about |with )?(?:the one )?",
    re.I,
)
_AND = re.compile(r"^\W*(?:and|but|so)\b\W*", re.I)
_POINTS_BACK = re.compile(
    r"\b(?:(?:that|this) one|it|its|they|them|their|those)\b|\b(?:that|this|there)\b(?=\W*$| (?:[a-z]+ed|due|for)\b)",
    re.I,
)
_LEANS = re.compile(
    r"\b(?:he|him|his|she|her|other one|instead"
    r"|(?:that|this)(?! (?:we|i|you|are|were|was|is|ha[sv]e?|week|month|year)\b))\b",
    re.I,
)
MOST_OWN_WORDS = 3
LISTS = (Form.REGISTER, Form.PERIOD)
EXCHANGES_HEEDED = 6


@dataclass(frozen=True)
class Exchange:
    """One of the asker's own earlier questions, and the answer that it got."""

    question: str
    answer_id: UUID | None = None


@dataclass(frozen=True)
class Meaning:
    """One thing that a question may mean. A note must have a term of each `required` set."""

    text: str
    required: tuple[frozenset[str], ...] = ()
    # It is about the last answer, or may be, so notes beside that one come first.
    continues: bool = False
    # It has no subject of its own: "when was that?"
    points_back: bool = False


def meanings_of(question: str, earlier: Sequence[Exchange], *, today: date) -> list[Meaning]:
    """The likeliest first."""
    before = ""
    for exchange in earlier[-EXCHANGES_HEEDED:]:
        if (asked := " ".join(exchange.question[:QUERY_LIMIT].split())) and asked != question:
            last = _meanings(asked, before, today)[0]
            before = before if last.points_back else last.text
    return _meanings(question, before, today)


def needed_by(question: str, earlier: Sequence[Exchange]) -> list[str]:
    """The earlier questions, unless this one stands alone."""
    stands_alone = meanings_of(question, earlier, today=timezone.localdate())[0].text == question
    return [] if stands_alone else [each.question for each in earlier[1 - EXCHANGES_HEEDED :]]


def _meanings(question: str, before: str, today: date) -> list[Meaning]:
    if not before:
        return [Meaning(question)]
    if (opening := _GOES_ON.match(question)) and (piece := question[opening.end() :].strip(" ?.!")):
        return _with_piece(before, piece, today)
    text, last_subject = _AND.sub("", question) or question, subject_of(before, today=today)
    if not last_subject and read_question(before, today=today).form == Form.FACT:  # "When is the open day?"
        last_subject = " ".join(word for word in plain_words(before) if word.lower() not in FUNCTION_WORDS)
    own = subject_of(text, today=today).split()
    if identifiers_as_typed(text) or written_names(text) or len(own) > MOST_OWN_WORDS or not last_subject:
        return [Meaning(text)]
    pointer, is_a_list = _POINTS_BACK.search(text), read_question(text, today=today).form in LISTS
    if pointer:
        whole = f"{text[: pointer.start()]}the {last_subject}{text[pointer.end() :]}"
    elif not is_a_list and (_LEANS.search(text) or not content_terms(text)):
        whole = f"{text.rstrip('?. ')} {last_subject}?"
    else:
        return [Meaning(text, continues=len(own) == 1 and not is_a_list)]
    leaning = Meaning(whole, continues=True, points_back=not own)
    # In "how much is it to hire the hall?", "it" points at nothing.
    if pointer and own and " the " in text[pointer.end() :]:
        return [Meaning(text), leaning]
    return [leaning, Meaning(text)] if len(own) > bool(pointer) else [leaning]


def _with_piece(before: str, piece: str, today: date) -> list[Meaning]:
    """A number, a day or a name takes the last one's place. Anything else is added, or else takes the subject's."""
    stem = before.rstrip("?. ")

    def swapped(start: int, end: int, words: str) -> Meaning:
        return Meaning(f"{stem[:start]}{words}{stem[end:]}?")

    if identifiers := identifiers_as_typed(stem):
        old = identifiers[0]
        if new := identifiers_as_typed(piece):
            return [swapped(old.start, old.end, piece[new[0].start : new[0].end].upper())]
        if numbers := bare_numbers(piece) or re.findall(r"^\d{1,3}(?:\.\d{1,3}){0,3}$", piece):
            return [swapped(old.start, old.end, re.sub(r"\d[\w.]*$", numbers[0], stem[old.start : old.end].upper()))]
    if (days := find_periods(piece, today=today)) and not subject_of(piece, today=today):
        if old_days := find_periods(stem, today=today):
            return [swapped(old_days[0].start, old_days[-1].end, piece[days[0].start : days[-1].end])]
        return [Meaning(f"{stem} {piece}?")]
    if (names := written_names(stem)) and (new_names := written_names(f"and {piece}")):
        return [swapped(stem.index(names[-1]), stem.index(names[-1]) + len(names[-1]), new_names[0])]
    subject = subject_of(stem, today=today).split()
    if not subject:
        return [Meaning(f"{stem} about {piece}?")]
    kept = frozenset(content_terms(" ".join(names or subject[-1:])))
    added = Meaning(f"{stem} {piece}?", (frozenset(content_terms(piece)) or kept, kept))
    if names and read_question(stem, today=today).form in (Form.WHEN, Form.STATUS):
        other = swapped(stem.index(names[0]), stem.rindex(names[-1]) + len(names[-1]), piece)
        return [added, Meaning(other.text, added.required[:1])]
    start = stem.rfind(subject[-1])
    frame = re.sub(r"(?:the|a|an|our|my) $", "", stem[: max(start, 0)], flags=re.I)
    return [added] if names or identifiers else [added, Meaning(f"{frame}{piece}{stem[start + len(subject[-1]) :]}?")]
