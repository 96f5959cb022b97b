"""Finds erased words in other text, in time that grows with the text and not with how many are sought."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from loomworks.record.models import ERASED_MARK

Span = tuple[int, int]

# A word, or one other character. From U+0E00 up, scripts put no spaces between their words.
TOKEN = re.compile(r"[^\W_\u0e00-\U0010ffff]+|\S")
OPENING_TOKENS = 4
SHORTEST_KEY = 8
LONG_KEY = 16
KEY_CANDIDATE = re.compile(r"[A-Za-z0-9][A-Za-z0-9_+-]{7,}={0,2}")
RUN = re.compile(r"[A-Za-z0-9]{8,}")
CALLED_A_SECRET = re.compile(r"(?:pass(?:word|phrase|code)|key|token|secret)(?: is:? | ?[:=] ?)(\S{6,})", re.IGNORECASE)
MARK = re.compile(r"\[erased\.*\]")


def is_sentence(phrase: str) -> bool:
    """Long enough not to turn up by chance."""
    return (len(phrase.split()) >= 4 and len(phrase) >= 16) or len(phrase.encode()) >= 30


def keys_in(text: str) -> set[str]:
    """Strings such as `sk_live_51Hq8Lm2Vv7`, and not references such as `INV-2024-0117`, which other notes need."""
    random = {found for found in KEY_CANDIDATE.findall(text) if any(map(_is_random, RUN.findall(found)))}
    called = (found.strip("\"'“”‘’`.,;()") for found in CALLED_A_SECRET.findall(text))
    return random | {each for each in called if len(each) >= 6 and _has_letters_and_digits(each)}


def _is_random(run: str) -> bool:
    changes = sum(one.isdigit() != other.isdigit() for one, other in pairwise(run))
    return sum(map(str.isalpha, run)) >= 3 and changes >= (2 if len(run) >= LONG_KEY else 3)


def _has_letters_and_digits(text: str) -> bool:
    return any(map(str.isdigit, text)) and sum(map(str.isalpha, text)) >= 3


def _tokens(text: str) -> list[str]:
    return [token.casefold() for token in TOKEN.findall(text)]


class Phrases:
    """Matches whole words, in any case and spacing, with or without the closing full stop."""

    def __init__(self, phrases: Iterable[str]) -> None:
        self._spelt: dict[str, list[str]] = defaultdict(list)
        self._lengths: dict[tuple[str, ...], set[int]] = defaultdict(set)
        self._openings: dict[str, set[int]] = defaultdict(set)
        for phrase in phrases:
            for tokens in filter(None, map(_tokens, {phrase, phrase.strip().rstrip(".!。")})):
                opening = tuple(tokens[:OPENING_TOKENS])
                self._spelt[" ".join(tokens)].append(phrase)
                self._lengths[opening].add(len(tokens))
                self._openings[tokens[0]].add(len(opening))

    def appear_in(self, text: str) -> bool:
        return any(self.spans_in(text))

    def found_in(self, text: str) -> set[str]:
        return {phrase for _, folded in self._matches(text) for phrase in self._spelt[folded]}

    def spans_in(self, text: str) -> Iterator[Span]:
        return (span for span, _ in self._matches(text))

    def _matches(self, text: str) -> Iterator[tuple[Span, str]]:
        if not self._spelt:
            return
        text = MARK.sub(lambda mark: "\0" * len(mark[0]), text)  # What an earlier erasure left is nobody's word.
        tokens, places = _tokens(text), None
        for at in [at for at, token in enumerate(tokens) if token in self._openings]:
            for size in self._openings[tokens[at]]:
                for length in self._lengths.get(tuple(tokens[at : at + size]), ()):
                    if at + length <= len(tokens) and (folded := " ".join(tokens[at : at + length])) in self._spelt:
                        places = places or [token.span() for token in TOKEN.finditer(text)]
                        yield (places[at][0], places[at + length - 1][1]), folded


class Secrets(Phrases):
    """The random part of a key is also found by itself, and inside a longer word."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__(secrets := list(secrets))
        self._runs: dict[str, set[str]] = defaultdict(set)
        for run in filter(_is_random, RUN.findall(" ".join(secrets))):
            self._runs[run[:SHORTEST_KEY].lower()].add(run.lower())

    def spans_in(self, text: str) -> Iterator[Span]:
        yield from super().spans_in(text)
        for word in RUN.finditer(text) if self._runs else ():
            letters = word[0].lower()
            for at in range(len(letters) - SHORTEST_KEY + 1):
                for run in self._runs.get(letters[at : at + SHORTEST_KEY], ()):
                    if letters.startswith(run, at):
                        yield word.start() + at, word.start() + at + len(run)


def without(text: str, spans: Iterable[Span], *, same_length: bool = False) -> str:
    """`same_length` is for a note, into whose text a table's cells are offsets."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    parts, reached = [], 0
    for start, end in merged:
        parts += [text[reached:start], _mark_of(end - start) if same_length else ERASED_MARK]
        reached = end
    return "".join([*parts, text[reached:]])


def _mark_of(length: int) -> str:
    return ERASED_MARK[:-1].ljust(length - 1, ".") + "]" if length >= len(ERASED_MARK) else "*" * length
