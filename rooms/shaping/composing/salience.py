"""Which lines matter most, for the documents that cannot carry them all."""

import math
from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

from loomworks.language.amounts import find_amounts
from loomworks.language.dates import named_dates
from loomworks.language.units import COUNT, MONEY
from rooms.manifestation.organising.material import Note
from rooms.shaping.composing.parts import Line, Material

ALIKE = 0.45
PETTY = 0.002  # Of the largest sum in the notes.


@lru_cache(maxsize=4_000)
def has_figure(text: str) -> bool:
    """A sum, a measure, a count of something in figures, or a date with its month and year."""
    amounts = find_amounts(text)
    if any(amount.dimension != COUNT or (amount.unit.name and amount.written[0].isdigit()) for amount in amounts):
        return True
    return any(named.year and named.month for named in named_dates(text))


@lru_cache(maxsize=4_000)
def _largest_sum(text: str) -> float:
    return max((abs(float(each.value)) for each in find_amounts(text) if each.dimension == MONEY), default=0.0)


class Salience:
    """A line matters when it records an outcome or a figure, in words that recur across the notes but not in all."""

    def __init__(self, material: Material, notes: list[Note] | None = None) -> None:
        self.material, self.notes = material, material.notes if notes is None else notes
        self.counts = Counter(stem for note in self.notes for stem in note.stems)
        self.weights = {
            stem: math.log(1 + count) * math.log(1 + len(self.notes) / count) for stem, count in self.counts.items()
        }

    @cached_property
    def largest_sum(self) -> float:
        return max((_largest_sum(note.text) for note in self.notes), default=0.0)

    def share_of_largest_sum(self, line: Line) -> float:
        return min(1.0, own / self.largest_sum) if (own := _largest_sum(line.text)) and self.largest_sum else 0.0

    def is_petty(self, line: Line) -> bool:
        """A fine of 20 cents, among notes on a building of half a million."""
        return 0 < self.share_of_largest_sum(line) < PETTY

    def of(self, line: Line) -> float:
        own, note = line.stems, line.notes[0]
        reading = self.material.reading(note)
        typical = math.fsum(self.weights[stem] for stem in own if self.counts[stem] > 1) + 1
        weight = 1.4 if reading.entries or reading.reports or has_figure(line.text) else 1.0
        weight *= 0.3 if self.is_petty(line) else 1 + self.share_of_largest_sum(line)
        return typical / (len(own) + 6) * weight * (1.2 if note.force == "required" else 1)

    def ranked(self, lines: list[Line]) -> list[Line]:
        return sorted(lines, key=self.of, reverse=True)

    def best(self, lines: list[Line], count: int, besides: Iterable[Line] = ()) -> list[Line]:
        """The most salient lines that do not say the same thing, in their original order."""
        if len(lines) <= count and not besides:
            return lines
        chosen = list(besides)
        already = len(chosen)
        for line in self.ranked(lines)[: 20 * count]:
            if len(chosen) - already < count and not any(are_alike(line, other) for other in chosen):
                chosen.append(line)
        wanted = {id(line) for line in chosen[already:]}
        return [line for line in lines if id(line) in wanted]


def are_alike(one: Line, other: Line) -> bool:
    first, second = one.stems, other.stems
    return len(first & second) > ALIKE * max(len(first), len(second), 4)
