"""An inverted index in sorted arrays.

A search library would rank with statistics that count deleted notes until it next merges, so two processes could
disagree. Here the caller counts over exactly the notes that stand at the position that it reads.
"""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from loomworks.language.words import terms

Slots = NDArray[np.intp]
Segment = tuple[NDArray[np.int64], NDArray[np.uint8]]
REMEMBERED_WORDS = 200_000


class Vocabulary(dict[str, tuple[int, ...]]):
    """From a word as it was typed to the numbers of its terms, so that each spelling is analysed once."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}
        self.terms: list[str] = []

    def __missing__(self, word: str) -> tuple[int, ...]:
        if len(self) >= REMEMBERED_WORDS:
            self.clear()
        found = self[word] = tuple(map(self.number, terms(word)))
        return found

    def number(self, term: str) -> int:
        if term not in self.numbers:
            self.numbers[term] = len(self.terms)
            self.terms.append(term)
        return self.numbers[term]

    def read(self, text: str) -> list[int]:
        return list(chain.from_iterable(map(self.__getitem__, text.split())))


class Postings:
    def __init__(self) -> None:
        # Each segment holds sorted keys (the term above the slot) and their counts.
        self.segments: list[Segment] = []

    def add(self, *, first_slot: int, notes: Sequence[Sequence[int]]) -> None:
        slots = np.repeat(np.arange(first_slot, first_slot + len(notes)), [len(note) for note in notes])
        numbers = np.fromiter(chain.from_iterable(notes), dtype=np.int64, count=len(slots))
        keys, repeats = np.unique(numbers << 32 | slots, return_counts=True)
        counts = np.minimum(repeats, 255).astype(np.uint8)
        # Merging only segments of like size keeps their number logarithmic, and one more note cheap.
        while self.segments and len(self.segments[-1][0]) <= 2 * len(keys):
            keys, counts = _merge([self.segments.pop(), (keys, counts)])
        self.segments.append((keys, counts))

    def merged(self) -> Segment:
        return _merge(self.segments)

    def find(self, number: int) -> tuple[Slots, NDArray[np.uint8]]:
        """The slots that hold a term, and how often."""
        found = [(np.empty(0, np.int64), np.empty(0, np.uint8))]
        for keys, counts in self.segments:
            start, end = keys.searchsorted((number << 32, number + 1 << 32))
            found.append((keys[start:end], counts[start:end]))
        return np.concatenate([keys for keys, _ in found]) & 0xFFFFFFFF, np.concatenate([counts for _, counts in found])


def _merge(segments: Sequence[Segment]) -> Segment:
    keys, counts = (np.concatenate(arrays) for arrays in zip(*segments, strict=True))
    order = np.argsort(keys, kind="stable")
    return keys[order], counts[order]
