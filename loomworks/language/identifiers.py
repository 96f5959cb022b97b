"""Names with a number in them, known by their shape: PEP 703, INV-0042, v2.2.1, #123, Room 12."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from loomworks.language.dates import MONTHS, find_dates
from loomworks.language.units import MONEY, unit_named
from loomworks.language.words import STOP_WORDS

Kind = Literal["code", "version", "number", "label"]

_END = r"(?![A-Za-z\d]|[.,:]\d{3}\b|[.:]\d|[ ]?%)"
_IDENTIFIER = re.compile(
    rf"""(?<![A-Za-z\d$€£.])(?:
     (?:[vV]|[Vv]ersion\ )(?P<version>\d{{1,4}}(?:\.\d{{1,4}}){{0,3}}(?:-?(?:a|b|rc|alpha|beta)\.?\d{{1,3}})?)
        (?![^\W_])
    |(?P<dotted>\d{{1,4}}(?:\.\d{{1,4}}){{2,3}}(?:(?:a|b|rc)\d{{1,3}})?)(?![^\W_]|[.,]\d)
    |(?P<code>[A-Z]{{1,10}}(?:-[A-Z]{{1,10}}){{0,2}}|[a-z]{{2,5}}(?=-0|-\d{{3}}))
        (?P<plural>s)?(?P<joint>[-‑_\ \u00a0]?\#?)
        (?P<serial>\d{{1,12}}(?:[-/.]\d{{1,12}}){{0,3}}[A-Za-z]?){_END}
    |(?:\#|[Nn]o\.\ ?)(?P<number>\d{{1,12}}){_END}
    |(?P<label>[A-Z][a-z]{{2,20}})\ (?P<place>\d{{1,6}}(?:\.\d{{1,3}})?[A-Za-z]?){_END})""",
    re.X,
)
_LISTED = re.compile(rf"(?: \(https?://[^\s()]{{1,200}}\))?(?:,? (?:and|or|&) |, ?| ?/ ?)(\d{{1,12}}){_END}")
_NEXT_WORD = re.compile(r"[ -]?([^\W\d_]{1,20}|[$€£°])")
_PADDING = re.compile(r"(?<![\d.])0+(?=\d)")


@dataclass(frozen=True)
class Identifier:
    """`PEP 8`, `PEP-0008` and `PEP8` have one `key`. A "label", such as Room 12, is the least sure kind."""

    start: int
    end: int
    kind: Kind
    series: str
    serial: str

    @property
    def key(self) -> str:
        return f"{self.series} {self.serial}"


def find_identifiers(text: str) -> list[Identifier]:
    """In order. "PEPs 634, 635 and 636" gives three."""
    if not (matches := list(_IDENTIFIER.finditer(text))):
        return []
    dates = [written for written in find_dates(text) if written.readings[0].month]
    dated = {at for written in dates for at in range(written.start, written.end)}
    found = (identifier for match in matches for identifier in _read(match))
    return [identifier for identifier in found if identifier.end - 1 not in dated]


def identifier_keys(text: str) -> set[str]:
    """The keys of all but labels."""
    return {identifier.key for identifier in find_identifiers(text) if identifier.kind != "label"}


def mentions(text: str, identifier: Identifier) -> bool:
    """Whether the text names it, even as "pep 703" or, for a version, as "Python 3.12"."""
    series = (
        "(?<![\\d.])" if identifier.kind == "version" else rf"(?<![a-z]){re.escape(identifier.series)}[-_ ]?#?0{{0,9}}"
    )
    if re.search(rf"{series}{re.escape(identifier.serial)}(?![a-z\d]|\.\d)", text, re.I):
        return True
    return any(other.key == identifier.key for other in find_identifiers(text))


def _read(match: re.Match[str]) -> Iterator[Identifier]:
    start, end = match.span()
    if version := match["version"] or match["dotted"]:
        if not re.fullmatch(r"\d{1,3}(?:\.\d{3})+", match[0]):  # 1.250.000 is a sum.
            yield Identifier(start, end, "version", "V", version)
    elif match["number"]:
        yield Identifier(start, end, "number", "#", _PADDING.sub("", match["number"]))
    elif match["label"]:
        if _is_label(match):
            yield Identifier(start, end, "label", match["label"].upper(), _PADDING.sub("", match["place"]).upper())
    elif _is_code(match):
        series, serial = match["code"].upper(), match["serial"]
        yield Identifier(start, end, "code", series, _PADDING.sub("", serial).upper())
        while (more := _LISTED.match(match.string, end)) and not _counts_something(match.string, more.end()):
            # In "PEP 703, 5 in favour", only a number of the same length goes on with the list.
            if not match["plural"] and (len(more[1]) != len(serial) or len(serial) < 3):
                break
            end = more.end()
            yield Identifier(more.start(1), end, "code", series, _PADDING.sub("", more[1]))


def _is_code(match: re.Match[str]) -> bool:
    unit = unit_named(match["code"])
    if unit and unit.dimension == MONEY:
        return False
    if not match["joint"].isspace():
        return True
    common = len(match["code"]) == 1 or match["code"].lower() in STOP_WORDS
    return not common and not _has_unit(match.string, match.end())


def _is_label(match: re.Match[str]) -> bool:
    word, text = match["label"].lower(), match.string
    if word in STOP_WORDS or word in MONTHS or word.endswith("day") or _has_unit(text, match.end()):
        return False
    if text[max(match.start() - 2, 0) : match.start()].strip(" \n.!?:;-*•"):
        return not _counts_something(text, match.end())
    # Any word has a capital at the start of a sentence: "Room 12 is free", but "Order 12 chairs" and "Seats 120".
    following = _NEXT_WORD.match(text, match.end())
    return bool(following and following[1] in ("is", "was", "has", "had", "will", "must", "can", "should", "does"))


def _has_unit(text: str, at: int) -> bool:
    following = _NEXT_WORD.match(text, at)
    return bool(following and unit_named(following[1]))


def _counts_something(text: str, at: int) -> bool:
    following = _NEXT_WORD.match(text, at)
    plural = following and following[1] not in STOP_WORDS and following[1].endswith(("s", "people"))
    return bool(plural) or _has_unit(text, at)
