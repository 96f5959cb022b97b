"""Which parts of a note to show and to mark. Pieces of text, never markup: the template escapes them."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from loomworks.language.words import term_spans

Span = tuple[int, int]
EXCERPT_LENGTH = 360
LEAD_UP = 80


class Piece(NamedTuple):
    text: str
    marked: bool


def matching_spans(text: str, wanted: Collection[str]) -> list[Span]:
    spans: list[Span] = []
    for start, end in sorted({(start, end) for term, start, end in term_spans(text) if term in wanted}):
        if spans and start <= spans[-1][1]:
            spans[-1] = spans[-1][0], max(end, spans[-1][1])
        else:
            spans.append((start, end))
    return spans


def pieces(text: str, spans: Iterable[Span]) -> list[Piece]:
    found, at = [], 0
    for start, end in spans:
        found += [Piece(text[at:start], False), Piece(text[start:end], True)]
        at = end
    return [piece for piece in (*found, Piece(text[at:], False)) if piece.text]


def excerpt(text: str, wanted: Collection[str]) -> list[Piece]:
    """The whole of a short note; of a long one, the stretch with the most different matches."""
    if len(text) > EXCERPT_LENGTH:
        found = [(start, term) for term, start, _ in term_spans(text) if term in wanted][:200]
        reach = EXCERPT_LENGTH - LEAD_UP
        variety = {start: len({term for at, term in found if start <= at < start + reach}) for start, _ in found}
        best = max(variety, key=variety.__getitem__, default=0)
        start = max(min(best - LEAD_UP, len(text) - EXCERPT_LENGTH), 0)
        start = text.find(" ", start, best) + 1 or start if start else 0
        end = start + EXCERPT_LENGTH
        end = max(text.rfind(" ", end - 30, end), 0) or end if end < len(text) else end
        text = ("… " if start else "") + text[start:end] + (" …" if end < len(text) else "")
    return pieces(text, matching_spans(text, wanted))
