"""Plain text, made ready to set: unprintable characters, links, citations and direction."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from loomworks.language.links import Link, find_links
from rooms.rendering.materializers.document import Block, Links, Row

GAP_LABEL = "Not yet recorded"
LEFT_TO_RIGHT = "\u200e"  # Before "#3" in Hebrew or Arabic, which would otherwise read "3#".

_LINE_BREAK = re.compile("\r\n|[\r\x0b\x0c\x85\u2028\u2029]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Span(NamedTuple):
    text: str
    address: str = ""


def printable(text: str) -> str:
    """One kind of line break, and a visible mark in place of each character that XML cannot hold."""
    return _UNPRINTABLE.sub("\ufffd", _LINE_BREAK.sub("\n", text))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def after_any_script(text: str) -> str:
    """So that a figure which follows a Hebrew or Arabic name is not drawn into it."""
    return text + LEFT_TO_RIGHT * any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)


def spans(text: str, links: Links = ()) -> Iterator[Span]:
    """Split text at its links. One shows its label, or else its host and the start of its path."""
    text, at = printable(text), 0
    for label, address in links:
        # A composed line keeps only the label.
        if address not in text and len(found := list(re.finditer(rf"(?<![\w/]){re.escape(label)}(?!\w)", text))) == 1:
            addressed = f"{text[: found[0].end()]} ({address}){text[found[0].end() :]}"
            is_linked = any(
                link.start == found[0].start() and link.address == address for link in _find(addressed, links)
            )
            text = addressed if is_linked else text
    for link in _find(text, links):
        if link.start > at:
            yield Span(text[at : link.start])
        yield Span(link.label or text[link.start : link.label_end], link.address)
        at = link.end
    if at < len(text):
        yield Span(text[at:])


def _find(text: str, links: Links) -> list[Link]:
    labelled = [
        (match.start(), match.start() + len(label), match.end() - len(address) - 1, match.end() - 1)
        for label, address in links
        for match in re.finditer(re.escape(f"{label} ({address})"), text)
    ]
    return find_links(text, labelled)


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


def reads_right_to_left(texts: Iterable[str]) -> bool:
    """For a list or a table, by most of its text."""
    return sum(len(text) if is_right_to_left(text) else -len(text) for text in texts) > 0


def name_characters(characters: str, most: int = 40) -> str:
    """Names that can be read even where the characters cannot be drawn."""
    names = [f"U+{ord(each):04X} {unicodedata.name(each, '').lower()}".strip() for each in characters[:most]]
    rest = [f"and {len(characters) - most:,} more"] if len(characters) > most else []
    return ", ".join(names + rest)
