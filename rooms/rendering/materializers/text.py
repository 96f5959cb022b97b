"""Plain text, made ready to set: unprintable characters, links, citations and direction."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from loomworks.language.links import address_spans
from rooms.rendering.materializers.document import Block, Row

GAP_LABEL = "Not yet recorded"

_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Span(NamedTuple):
    text: str
    is_link: bool = False


def printable(text: str) -> str:
    """One kind of line break, and a visible mark in place of each character that XML cannot hold."""
    return _UNPRINTABLE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def spans(text: str) -> Iterator[Span]:
    """Split text at web addresses. A link always shows the address that it opens."""
    text, at = printable(text), 0
    for start, end in address_spans(text):
        if start > at:
            yield Span(text[at:start])
        yield Span(text[start:end], is_link=True)
        at = end
    if at < len(text):
        yield Span(text[at:])


def note_ranges(numbers: Iterable[int]) -> list[tuple[int, str]]:
    """[3, 4, 5, 9] gives [(3, "#3–5"), (9, "#9")]."""
    runs: list[list[int]] = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return [(first, f"#{first}" if first == last else f"#{first}–{last}") for first, last in runs]


def citation(numbers: Iterable[int]) -> str:
    return ", ".join(label for _, label in note_ranges(numbers))


def credit(block: Block | Row) -> str:
    """What stands after a block: its notes, and the person who wrote or edited it."""
    person = f"{'edited' if block.notes else 'added'} by {one_line(block.author)}" if block.author else ""
    return ", ".join(filter(None, [citation(block.notes), person]))


def is_right_to_left(text: str) -> bool:
    strong = (way for way in map(unicodedata.bidirectional, text) if way in ("L", "R", "AL"))
    return next(strong, "L") != "L"


def name_characters(characters: str, most: int = 40) -> str:
    """Names that can be read even where the characters cannot be drawn."""
    names = [f"U+{ord(each):04X} {unicodedata.name(each, '').lower()}".strip() for each in characters[:most]]
    rest = [f"and {len(characters) - most:,} more"] if len(characters) > most else []
    return ", ".join(names + rest)
