"""The parts of a sentence that are compared exactly: amounts, dates, times, weekdays, identifiers and names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from loomworks.inference.comparison.verdicts import Difference
from loomworks.language.amounts import find_amounts
from loomworks.language.dates import find_dates
from loomworks.language.identifiers import find_identifiers
from loomworks.language.periods import WEEKDAYS
from loomworks.language.times import find_times
from loomworks.language.words import STOP_WORDS, WORD, fold, terms

Kind = Literal["amount", "date", "time", "weekday", "frequency", "identifier", "address", "name"]
DIFFERENCES: dict[Kind, Difference] = {
    "amount": "number",
    "date": "date",
    "time": "date",
    "weekday": "date",
    "frequency": "detail",
    "identifier": "detail",
    "address": "name",
    "name": "name",
}
_WEEKDAY = re.compile(rf"\b({'|'.join(WEEKDAYS)})s?\b", re.I)
_FREQUENCY = re.compile(r"\b(?:hourly|daily|weekly|fortnightly|monthly|quarterly|yearly)(?=[.,;]|\Z| from)")
_ADDRESS = re.compile(r"https?://\S{0,2000}[^\s.,)]|\b[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64})+")


@dataclass(frozen=True)
class Particular:
    kind: Kind
    start: int
    end: int
    written: str
    value: Any

    def rivals(self, other: "Particular") -> bool:
        """Whether the two are of one sort, so that either could stand in the other's place."""
        if self.kind != other.kind:
            return False
        if self.kind == "amount":
            return bool(self.value.comparable_with(other.value))
        if self.kind == "date":  # A year alone says nothing against a day with no year.
            ours, theirs = self.value.readings[0], other.value.readings[0]
            return bool((ours.year and theirs.year) or (ours.month and theirs.month))
        return self.kind != "identifier" or bool(self.value.series == other.value.series)

    def agrees_with(self, other: "Particular") -> bool:
        """Whether both can be true of one thing."""
        if not self.rivals(other):
            return False
        if self.kind == "date":
            return any(ours.agrees_with(theirs) for ours in self.value.readings for theirs in other.value.readings)
        if self.kind in ("amount", "time"):
            return bool(self.value.agrees_with(other.value))
        return self.follows_from(other)

    def equals(self, other: "Particular") -> bool:
        if self.kind == other.kind == "amount":
            return bool(self.value.same_as(other.value) and self.value.bound == other.value.bound)
        return self.follows_from(other) and other.follows_from(self)

    def reads_as(self, other: "Particular") -> bool:
        """Whether the other's wording can stand in for this one's. A fuller date can."""
        return self.equals(other) if self.kind == "amount" else self.follows_from(other)

    def follows_from(self, other: "Particular") -> bool:
        """Whether the other says at least this much: "in March" follows from "3 March", and not the reverse."""
        if self.kind != other.kind:
            return False
        if self.kind == "date":
            return any(ours.within(theirs) for ours in self.value.readings for theirs in other.value.readings)
        if self.kind == "amount":  # What is counted is for the model to judge: "120 guests" may be "120 people".
            counts = self.value.dimension == other.value.dimension == "count"
            if counts and self.value.value == other.value.value:
                return True
            return bool(self.value.same_as(other.value) or (self.value.bound != "exactly" and self.agrees_with(other)))
        if self.kind == "time":
            return self.agrees_with(other)
        return bool(self.value.key == other.value.key if self.kind == "identifier" else self.value == other.value)


def find_figures(text: str) -> list[Particular]:
    """Every particular but names, in order, with none inside another."""
    found: list[Particular] = []
    for each in sorted(_figures(text), key=lambda each: (each.start, -each.end)):
        if not found or each.start >= found[-1].end:
            found.append(each)
    return found


def find_names(sentence: str, *, outside: list[Particular]) -> list[Particular]:
    """Runs of words with capitals. The first word of a sentence has one anyway, so it may be no name at all."""
    runs: list[list[int]] = []
    taken = {at for figure in outside for at in range(figure.start, figure.end)}
    for word in WORD.finditer(sentence):
        joins = bool(runs) and sentence[runs[-1][1] : word.start()] == " "
        is_plain = word[0].islower() or word[0].upper() == word[0].lower() or word.start() in taken
        if is_plain or (fold(word[0]) in STOP_WORDS and not (joins and len(word[0]) == 1) and word[0].istitle()):
            continue
        if joins:
            runs[-1][1] = word.end()
        else:
            runs.append(list(word.span()))
    written = [(start, end, re.sub(r"['’]s$", "", sentence[start:end])) for start, end in runs]
    return [Particular("name", start, start + len(name), name, frozenset(terms(name))) for start, _, name in written]


def _figures(text: str) -> Iterator[Particular]:
    for match in _ADDRESS.finditer(text):
        yield Particular("address", *match.span(), match[0], match[0].casefold())
    for match in _WEEKDAY.finditer(text):
        yield Particular("weekday", *match.span(), match[0], match[1].lower())
    for match in _FREQUENCY.finditer(text):
        yield Particular("frequency", *match.span(), match[0], match[0])
    readers: dict[Kind, Any] = {
        "date": find_dates,
        "time": find_times,
        "identifier": find_identifiers,
        "amount": find_amounts,
    }
    for kind, read in readers.items():
        for each in read(text):
            yield Particular(kind, each.start, each.end, text[each.start : each.end], each)
