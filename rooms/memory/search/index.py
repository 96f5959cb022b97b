"""One project's notes in memory. Every version that was ever saved has a slot; a view picks those that stand."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from loomworks.language.dates import MONTH_NAMES, named_dates
from loomworks.language.words import stem, stop_terms
from rooms.memory.search.postings import Postings, Slots, Vocabulary
from rooms.memory.search.vectors import VectorTable

Mask = NDArray[np.bool_]
STILL_STANDING = 2**62
NONE = -1
REACH = (-2, -1, 1, 2)
# A dismissed note or two between neighbours does not part them.
LARGEST_GAP = 3

_COLUMNS = {
    **dict.fromkeys(("since", "until", "saved_at"), np.int64),
    **dict.fromkeys(("number", "source", "place", "author", "force", "length", "subject", "row"), np.int32),
    **dict.fromkeys(("asks", "ends_asking"), np.bool_),
}
_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d){0,2}")
_NOT_SUBJECTS = stop_terms() | {stem(name[:length]) for name in MONTH_NAMES for length in (3, 9)}


class Entry(NamedTuple):
    """A saved version. It stands from the position `since` until just before `until`."""

    key: Hashable
    number: int
    text: str
    heading: str = ""
    source: Hashable = None
    place: int = 0
    author: Hashable = None
    force: str = ""
    saved_at: int = 0
    since: int = 0
    until: int = STILL_STANDING


@dataclass(frozen=True)
class View:
    """The notes that stand at one position. `neighbours[step][slot]` is NONE at the edge of a source."""

    standing: Mask
    count: int
    mean_length: float
    neighbours: dict[int, Slots]


class Index:
    def __init__(self, *, dimensions: int = 0) -> None:
        self.keys: list[Hashable] = []
        self.slots: dict[Hashable, int] = {}
        self.codes: dict[Hashable, int] = {None: NONE}
        self.columns: dict[str, NDArray[np.int64]] = {name: np.empty(0, kind) for name, kind in _COLUMNS.items()}
        self.vocabulary = Vocabulary()
        self.postings = Postings()
        self.vectors = VectorTable(dimensions)
        # By the model for other languages: its name, the position reached, and the vectors. Loaded when first needed.
        self.sentences: tuple[str, int, VectorTable] = ("", 0, VectorTable(0))
        # A row for each date written in a note: its slot, first day and last day.
        self.dates: NDArray[np.int64] = np.empty((0, 3), np.int64)
        self._view: tuple[int | None, View] | None = None

    def __len__(self) -> int:
        return len(self.keys)

    def add(self, entries: Iterable[Entry]) -> None:
        if not (new := [entry for entry in entries if entry.key not in self.slots]):
            return
        first = len(self)
        keys, numbers, texts, headings, sources, places, authors, forces, saved, since, until = zip(*new, strict=True)
        notes = list(map(self.vocabulary.read, texts))
        subjects = list(map(self._subject, notes))
        read_heading = cache(self.vocabulary.read)
        for note, heading in zip(notes, headings, strict=True):
            note += read_heading(heading)
        values = {
            "number": numbers,
            "source": self._code(sources),
            "place": places,
            "author": self._code(authors),
            "force": self._code(forces),
            "saved_at": saved,
            "since": since,
            "until": until,
            "length": list(map(len, notes)),
            "subject": subjects,
            "row": [NONE] * len(new),
            "asks": ["?" in text or "？" in text for text in texts],
            "ends_asking": [text.rstrip().endswith(("?", "？")) for text in texts],
        }
        dates = [(slot, *days) for slot, text in enumerate(texts, first) for days in _written_days(text)]
        self.dates = np.concatenate([self.dates, np.array(dates, np.int64).reshape(-1, 3)])
        self.postings.add(first_slot=first, notes=notes)
        for name, kind in _COLUMNS.items():
            self.columns[name] = np.concatenate([self.columns[name], np.array(values[name], kind)])
        self.slots.update(zip(keys, range(first, first + len(new)), strict=True))
        self.keys += keys
        self._view = None

    def end(self, key: Hashable, *, position: int) -> None:
        if key in self.slots:
            self.columns["until"][self.slots[key]] = position
            self._view = None

    def add_vectors(self, windows: Iterable[tuple[Hashable, bytes]]) -> None:
        rows = self.columns["row"]
        new = [(self.slots[key], blob) for key, blob in windows if key in self.slots and rows[self.slots[key]] == NONE]
        if not new:
            return
        slots = np.array([slot for slot, _ in new])
        counts = np.array([len(blob) for _, blob in new]) // self.vectors.dimensions
        rows[slots] = self.vectors.rows + np.cumsum(counts) - counts
        joined = np.frombuffer(b"".join(blob for _, blob in new), np.int8)
        self.vectors.add(np.repeat(slots, counts), joined.reshape(-1, self.vectors.dimensions))

    def view(self, position: int | None = None) -> View:
        """What stood just after the event at that position; by default, what stands now."""
        if self._view is None or self._view[0] != position:
            self._view = position, self._build_view(STILL_STANDING - 1 if position is None else position)
        return self._view[1]

    def occurrences(self, term: str, view: View) -> tuple[Slots, NDArray[np.uint8]]:
        slots, counts = self.postings.find(self.vocabulary.numbers.get(term, NONE))
        if view.count == len(self):
            return slots, counts
        standing = view.standing[slots]
        return slots[standing], counts[standing]

    def _build_view(self, position: int) -> View:
        source, place = self.columns["source"], self.columns["place"]
        standing = (self.columns["since"] <= position) & (position < self.columns["until"])
        order = np.flatnonzero(standing & (source != NONE))
        order = order[np.lexsort((self.columns["number"][order], place[order], source[order]))]
        joined = (np.diff(source[order]) == 0) & (np.diff(place[order]) <= LARGEST_GAP)
        # One spare cell at the end, so that the neighbour of NONE is NONE.
        before, after = np.full(len(self) + 1, NONE), np.full(len(self) + 1, NONE)
        before[order[1:][joined]], after[order[:-1][joined]] = order[:-1][joined], order[1:][joined]
        count = int(standing.sum())
        return View(
            standing=standing,
            count=count,
            mean_length=max(float(self.columns["length"][standing].sum()) / max(count, 1), 1.0),
            neighbours={-2: before[before[:-1]], -1: before[:-1], 1: after[:-1], 2: after[after[:-1]]},
        )

    def _code(self, values: Sequence[Hashable]) -> list[int]:
        return [self.codes.setdefault(value, len(self.codes)) for value in values]

    def _subject(self, numbers: Sequence[int]) -> int:
        """The first real word, which is mostly who speaks or what the note is about."""
        for number in numbers:
            term = self.vocabulary.terms[number]
            if term not in _NOT_SUBJECTS and not term[:1].isdigit():
                return number
        return NONE


def _written_days(text: str) -> list[tuple[int, int]]:
    found = []
    for year in _YEAR.finditer(text):
        # Only the two words before a year are read, so that most phrases have been seen already.
        words = text[max(year.start() - 24, 0) : year.end() + 1].replace(" of ", " ").split()
        found += _days(year[0] if "-" in year[0] else " ".join(words[-3:]))
    return found


@lru_cache(maxsize=16_384)
def _days(phrase: str) -> list[tuple[int, int]]:
    periods = (named.days(default_year=date.min.year) for named in named_dates(phrase) if named.year and named.month)
    return [(first.toordinal(), last.toordinal()) for first, last in periods]
