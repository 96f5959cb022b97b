"""Whether a file is a newer version of another, or only shares its name and perhaps its template."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from loomworks.language.dates import find_dates
from rooms.memory.uploads.matching.pairs import Pair, pair_passages
from rooms.memory.uploads.matching.rows import cells_of, is_row
from rooms.memory.uploads.readers.blocks import Passage

MOST = 0.5
NEARLY_ALL = 0.95
OPENING_LINES = 10
LONGEST_DATELINE = 200
YEAR = re.compile(r"(?<![\d$£€.,])(?:19|20)\d\d(?![\d%]|[.,]\d)")
REFERENCE = re.compile(r"(?:\b(?:no|nr|number|ref|reference|invoice|meeting)\b\W{0,3}|#)([\w/-]{0,20}\d[\w/-]*)", re.I)
OCCASION = re.compile(r"\b(?:meeting|minutes|met|convened|invoice|statement|report|dated|issued)\b", re.I)
NUMBER = re.compile(r"\d+")


@dataclass(frozen=True)
class Resemblance:
    share: float  # Of the two files' words, how many are the same.
    other_occasion: bool  # Each opens with a date or a reference number of its own.
    is_version: bool


def resemblance(old: Sequence[Passage], new: Sequence[Passage], *, template: Collection[str] = ()) -> Resemblance:
    """`template` is text that several files of this name have, which says nothing about which of them this is."""
    pairs = pair_passages(old, new)
    if all(any(passage.text not in template for passage in file) for file in (old, new)):
        sizes = [[0 if each.text in template else len(each.text) for each in file] for file in (old, new)]
    else:
        sizes = [[len(each.text) for each in file] for file in (old, new)]
    kept = sum(sizes[0][pair.old] * pair.likeness for pair in pairs.values())
    carried = sum(sizes[1][index] * pair.likeness for index, pair in pairs.items())
    share = (kept + carried) / max(1, sum(sizes[0]) + sum(sizes[1]))
    lost, gained = _datelines(old, new), _datelines(new, old)
    before, after = ({mark for marks in side.values() for mark in marks} for side in (lost, gained))
    if before and after and before != after:
        # One date put right, and nothing else, is a correction. Next month's minutes differ in more.
        years = [set(YEAR.findall(" ".join(side))) for side in (lost, gained)]
        corrected = len(lost) == len(gained) == 1 and years[0] == years[1] and _rest_is_same(old, new, pairs, gained)
        corrected = corrected and not any(map(_names_a_day, set(gained).intersection(new[0].heading)))
        return Resemblance(share, not corrected, corrected)
    grew_or_shrank = kept >= NEARLY_ALL * sum(sizes[0]) or carried >= NEARLY_ALL * sum(sizes[1])
    # A table is the same table while it lists the same things, whatever it now says of them.
    same_table = sum(is_row(new[index]) for index in pairs) >= MOST * max(len(old), len(new))
    return Resemblance(share, False, bool(pairs) and (share > MOST or grew_or_shrank or same_table))


def _names_a_day(heading: str) -> bool:
    """Two cancelled meetings leave the same empty template, and only its heading tells them apart."""
    return any(found.start == 0 for found in find_dates(heading))


def _rest_is_same(
    old: Sequence[Passage], new: Sequence[Passage], pairs: dict[int, Pair], dated: Collection[str]
) -> bool:
    rest = {index: len(passage.text) for index, passage in enumerate(new) if passage.text not in dated}
    changed = [index for index in rest if index not in pairs or new[index].text != old[pairs[index].old].text]
    # Counted as passages as well as words, since a page of standing text outweighs a month's few decisions.
    return (
        len(changed) <= (1 - NEARLY_ALL) * len(rest)
        and sum(rest[index] for index in changed) <= (1 - NEARLY_ALL) * sum(rest.values())
        and len(pairs) * 2 >= len(old)
    )


def _datelines(file: Sequence[Passage], other: Sequence[Passage]) -> dict[str, set[object]]:
    """The opening lines that date or number this file and that the other lacks, each with its dates and numbers."""
    elsewhere = {line for passage in other for line in (*passage.heading, passage.text)}
    found = {line: _marks(line, is_title) for line, is_title in _opening(file) if line not in elsewhere}
    return {line: marks for line, marks in found.items() if marks}


def _opening(file: Sequence[Passage]) -> Iterator[tuple[str, bool]]:
    """Headings, labels, the first sentence, and any about the occasion. Other dates are facts like the rest."""
    opening = list(islice(file, OPENING_LINES))
    shapes = Counter(next(iter(cells_of(passage))) for passage in file[: OPENING_LINES + 1] if is_row(passage))
    for at, passage in enumerate(opening):
        yield from ((heading, at == depth == 0) for depth, heading in enumerate(passage.heading))
        if is_row(passage):
            if shapes[next(iter(cells_of(passage)))] == 1:
                yield passage.text, False
        elif at == 0 or (
            len(passage.text) <= LONGEST_DATELINE and (_is_label(passage) or OCCASION.search(passage.text))
        ):
            yield passage.text, False


def _is_label(passage: Passage) -> bool:
    return "field" in passage.layout or not (passage.text.endswith((".", "!", "?", "。")) or "form" in passage.layout)


def _marks(line: str, is_title: bool) -> set[object]:
    line = line[:LONGEST_DATELINE]
    dates = [found.readings for found in find_dates(line)]
    if line.endswith("."):  # "Launch is in March." does not date its file.
        dates = [readings for readings in dates if readings[0].day or readings[0].year]
    return {*map(tuple, dates), *YEAR.findall(line), *REFERENCE.findall(line), *(NUMBER.findall(line) * is_title)}
