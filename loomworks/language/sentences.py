"""Where sentences begin and end."""

import re

from sentencex import get_sentence_boundaries

from loomworks.language.dates import MONTHS

_SURROGATE = re.compile("[\ud800-\udfff]")
# The library keeps a list item whole, so it is not shown the marker.
_MARKER = re.compile(r"^[ \t]{0,12}(?:[-*+•–]|\(?(?:\d{1,3}|[a-z])[.)])(?=[ \t])", re.M)
_LINE = re.compile(r"[^\n]+")
_ORDINAL = re.compile(r"(?<![\w.])\d\d?\.$")
_BEFORE_A_FIGURE = re.compile(r"\b(?:approx|ca|incl|excl|max|min|est|ref|tel|nr|para)\.$", re.I)


def sentences(text: str, *, by_line: bool = False) -> list[str]:
    return [text[start:end] for start, end in sentence_spans(text, by_line=by_line)]


def sentence_spans(text: str, *, by_line: bool = False) -> list[tuple[int, int]]:
    """Each sentence, without the space around it. A blank line or a list item ends one; with `by_line`, any line."""
    cuts = [found.start() for found in (_LINE if by_line else _MARKER).finditer(text)]
    spans = []
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        spans += [(start + first, start + last) for first, last in _split(text[start:end])]
    return spans


def _split(text: str) -> list[tuple[int, int]]:
    shown = _MARKER.sub(lambda marker: "X".rjust(len(marker[0])), _SURROGATE.sub("?", text), count=1)
    spans: list[tuple[int, int]] = []
    starts = [found["start_index"] for found in get_sentence_boundaries("en", shown)][1:]
    for start, end in zip([0, *starts], [*starts, len(text)], strict=True):
        piece = text[start:end]
        if not (words := piece.strip()):
            continue
        start += len(piece) - len(piece.lstrip())
        end = start + len(words)
        ending = text[max(spans[-1][0], spans[-1][1] - 10) : spans[-1][1]] if spans else ""
        inside_a_name = ending.endswith(".") and spans[-1][1] == start  # As in "GOV.UK".
        if inside_a_name or _runs_on(ending, words):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _runs_on(ending: str, following: str) -> bool:
    """As in "8. März" and "approx. 5 kg"."""
    if _ORDINAL.search(ending):
        word = following[:12].split()[0].rstrip(".,").lower()
        return word in MONTHS and (word not in ("may", "march", "jan", "mark") or following[len(word) :][1:2].isdigit())
    return bool(_BEFORE_A_FIGURE.search(ending)) and not following[0].isalpha()
