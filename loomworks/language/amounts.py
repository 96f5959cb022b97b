"""Sums, measures and counts, with exact values. Dates, times of day and identifiers are not amounts."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Literal

from loomworks.language.dates import find_dates
from loomworks.language.identifiers import find_identifiers
from loomworks.language.numbers import IN_FIGURES, IN_WORDS, SCALES, read_number
from loomworks.language.times import find_times
from loomworks.language.units import COUNT, DURATION, MONEY, TEMPERATURE, UNITS, Unit, unit_named
from loomworks.language.words import STOP_WORDS, fold, stem

Bound = Literal["exactly", "about", "at most", "under", "at least", "over"]

_SIGNS = [sign for sign, unit in UNITS.items() if unit.dimension == MONEY and not (sign.isascii() and sign.islower())]
_AMOUNT = re.compile(
    rf"""(?<![A-Za-z\d_])(?<!\d[.,])(?P<minus>(?<![^\s(:=])(?:[-−–]|minus\ ))?
    (?:(?P<currency>{"|".join(map(re.escape, _SIGNS))})\s?(?P<inner_minus>[-−])?)?
    (?:(?P<figures>{IN_FIGURES})|(?P<words>(?ai:{IN_WORDS}))|(?P<article>(?ai:half\ an?|an?))(?=\ ))""",
    re.X,
)
_SCALE = re.compile(rf"\s?({'|'.join(SCALES)}|k|bn|mn|m|b)\b(?!/h)", re.I | re.A)
_SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "bn": 10**9, "b": 10**9}
_UNIT = re.compile(r"[^\S\n]?-?(km/h|m[23]\b|[%$€£¥₹℃℉元]|°|[^\W\d_]{1,20})( ?[^\W\d_]{1,12})?")
_ORDINAL = re.compile(r"(?:st|nd|rd|th)\b")
# Addresses, the numbers of a list, padded serials, and pairs such as 10/16.
_NO_AMOUNT = re.compile(r"https?://\S+|^[ \t#]{0,8}\d{1,3}[.)](?= )|(?<![\w.,'’])(?:0\d{2,9}\b|\d\d?/\d\d?\b)", re.M)
_RANGE = re.compile(r" ?[-–] ?| to ")
_ABOVE = r"exceed(?:s|ing)?|over|above|(?:more|greater|higher|longer|larger) than"
_BELOW = r"under|below|(?:less|fewer|lower|shorter|smaller) than"
_DENIED = r"(?:\b(?:not?|never|cannot|nothing)|n['’]t)\b[^,;.]{0,40}?\b"
_LINK = r"(?: [a-z]{1,15}){0,3}?(?: (?:of|is|at|to|be)|:)?"
_BEFORE = re.compile(
    rf"""(?:(?P<at_most>{_DENIED}(?:{_ABOVE})|\b(?:at most|up to|within)"""
    rf"""|\b(?:max(?:imum|\.)?|cap(?:ped)?|limit(?:ed)?|ceiling)\b{_LINK}|≤|<=)"""
    rf"""|(?P<at_least>{_DENIED}(?:{_BELOW})|\bat least|\bmin(?:imum|\.)?(?![a-z]){_LINK}|≥|>=)"""
    rf"""|(?P<over>\b(?:{_ABOVE})|(?<=\s)>)|(?P<under>\b(?:{_BELOW})|<)"""
    r"""|(?P<about>\b(?:about|around|roughly|approx(?:imately|\.)?|nearly|almost|circa)|[~≈])) ?\Z""",
    re.I,
)
_AFTER = re.compile(
    r"(?: [a-z]{1,15})?? (?:(?P<at_most>or (?:less|fewer|under|below)|at most|max(?:imum)?|cap|limit)"
    r"|(?P<at_least>or (?:more|over|above)|at least|minimum))\b",
    re.I,
)
_BOUNDS: dict[str | None, Bound] = {
    "at_most": "at most",
    "at_least": "at least",
    "over": "over",
    "under": "under",
    "about": "about",
}
_OF_VARYING_LENGTH = ("month", "year")


@dataclass(frozen=True)
class Amount:
    """`value` is in the unit as written. A count's unit is named for the word after it, or "" if there is none."""

    start: int
    end: int
    written: str
    value: Decimal
    unit: Unit
    bound: Bound = "exactly"

    @property
    def dimension(self) -> str:
        return self.unit.dimension

    def comparable_with(self, other: "Amount") -> bool:
        """Whether they are of one dimension. `$5` and `€5` are; `5 chairs` and `5 tables` are not."""
        if self.dimension == other.dimension == COUNT:
            return self.unit.name == other.unit.name or not self.unit.name or not other.unit.name
        return self.dimension == other.dimension

    def compare(self, other: "Amount") -> int | None:
        """-1, 0 or 1 as this is less, the same or more, whatever the bounds. None across dimensions or currencies."""
        if not self.comparable_with(other) or (self.dimension == MONEY and self.unit.name != other.unit.name):
            return None
        if "°" in (self.unit.name, other.unit.name):  # Plain "degrees" are on the other's scale.
            ours, theirs = Fraction(self.value), Fraction(other.value)
        else:
            ours, theirs = self._in_base_units(), other._in_base_units()
        if abs(ours - theirs) <= self._leeway(other, max(abs(ours), abs(theirs))):
            return 0
        return 1 if ours > theirs else -1

    def same_as(self, other: "Amount") -> bool:
        """`€50k` and `€50,000`; `one month` and `30 days`."""
        return self.compare(other) == 0

    def allows(self, other: "Amount") -> bool | None:
        """Whether the other's figure keeps to this one's bound. None if they cannot be compared."""
        if (order := other.compare(self)) is None:
            return None
        return order in {"at most": (-1, 0), "under": (-1,), "at least": (0, 1), "over": (1,)}.get(self.bound, (0,))

    def agrees_with(self, other: "Amount") -> bool:
        """Whether both can be true of one thing: the same figure, or one inside the other's bound."""
        if self.bound == other.bound:
            return self.same_as(other)
        if other.bound in ("exactly", "about"):
            return bool(self.allows(other))
        if self.bound in ("exactly", "about"):
            return bool(other.allows(self))
        if (self.bound in ("at most", "under")) == (other.bound in ("at most", "under")):
            return self.same_as(other)
        return bool(self.allows(other) and other.allows(self))

    def _in_base_units(self) -> Fraction:
        return (Fraction(self.value) - (32 if self.unit.name == "°F" else 0)) * self.unit.size

    def _leeway(self, other: "Amount", size: Fraction) -> Fraction:
        names = {self.unit.name, other.unit.name}
        if "about" in (self.bound, other.bound):
            return size / 10
        if len(names) == 1 or names == set(_OF_VARYING_LENGTH):
            return Fraction(0)
        if self.dimension == DURATION:
            return size * Fraction(9, 100) if "month" in names else size / 200 if "year" in names else Fraction(0)
        if self.dimension == TEMPERATURE:
            return Fraction(0 if "°" in names else 1, 2)
        ratio = max(self.unit.size, other.unit.size) / min(self.unit.size, other.unit.size)
        return Fraction(0) if ratio.denominator == 1 else size / 100  # Miles to kilometres are always rounded.


def find_amounts(text: str) -> list[Amount]:
    """In order. A range such as "10 to 20 kg" gives two, "at least" and "at most"."""
    if not (read := [amount for match in _AMOUNT.finditer(text) if (amount := _read(match))]):
        return []
    dates = find_dates(text)
    spans = [(found.start, found.end) for found in find_identifiers(text)]
    spans += [(found.start, found.end) for found in find_times(text)]
    spans += [(found.start, found.end) for found in dates if found.readings[0].month]
    spans += [match.span() for match in _NO_AMOUNT.finditer(text)]
    taken = {at for start, end in spans for at in range(start, end)}
    years = {found.start for found in dates}
    found: list[Amount] = []
    for amount in read:
        if amount.start in taken or (amount.start in years and amount.dimension == COUNT):
            continue
        if found and amount.start < found[-1].end:
            continue
        if found and (ends := _as_range(text, found[-1], amount)):
            found[-1:] = ends
        else:
            found.append(_with_bound(text, amount, since=found[-1].end if found else 0))
    return found


def _read(match: re.Match[str]) -> Amount | None:
    text, end = match.string, match.end()
    unit = UNITS.get(match["currency"] or "")
    scale = 1
    if not match["article"] and (scaled := _SCALE.match(text, end)):
        word = scaled[1].lower()
        after = _unit_at(text, scaled.end())[0]
        # "5m" is five metres, unless it is money.
        if word not in ("m", "b") or unit or after.dimension == MONEY:
            scale, end = (SCALES | _SHORT_SCALES)[word], scaled.end()
    if not unit:
        if _ORDINAL.match(text, end):
            return None
        unit, end = _unit_at(text, end)
    if match["article"]:
        # "A month" is an amount, but not in "£5 a month" or "twice a year"; nor is "a second opinion".
        before = text[max(match.start() - 8, 0) : match.start()]
        if unit.dimension != DURATION or unit.size < 60 or re.search(r"\d|once|twice|times", before):
            return None
        value = Decimal("0.5" if len(match["article"]) > 2 else 1)
    else:
        value = read_number(match["figures"] or match["words"], dots_group=unit.name == "EUR" and scale == 1) * scale
    if (match["words"] or "").lower() == "one" and unit.dimension == COUNT:
        before = text[max(match.start() - 5, 0) : match.start()].lower()
        if not unit.name or before.endswith(("no ", "no-", "the ", "this ", "that ", "each ", "any ")):
            return None
    start = match.start()
    if match["minus"] or match["inner_minus"]:
        value = -value
    return Amount(start, end, text[start:end], value, unit)


def _unit_at(text: str, at: int) -> tuple[Unit, int]:
    if not (match := _UNIT.match(text, at)):
        return Unit(COUNT, "", Fraction(1)), at
    if match[2] and (unit := unit_named(match[1] + match[2]) or unit_named(f"{match[1]} {match[2]}")):
        return unit, match.end()
    if unit := unit_named(match[1]):
        return unit, match.end(1)
    word = fold(match[1])
    return Unit(COUNT, "" if word in STOP_WORDS else stem(word), Fraction(1)), at


def _as_range(text: str, low: Amount, high: Amount) -> list[Amount]:
    before = text[max(low.start - 8, 0) : low.start].lower()
    between = before == "between " and high.start - low.end == 5 and text[low.end : high.start] == " and "
    # "From 10 to 20" is as often a change as a range.
    if not between and (before.endswith("from ") or not _RANGE.fullmatch(text, low.end, high.start)):
        return []
    if low.dimension == COUNT:
        low = replace(low, unit=high.unit)
    elif high.dimension == COUNT:
        high = replace(high, unit=low.unit)
    return [replace(low, bound="at least"), replace(high, bound="at most")] if low.compare(high) == -1 else []


def _with_bound(text: str, amount: Amount, *, since: int) -> Amount:
    found = _BEFORE.search(text, max(amount.start - 60, since), amount.start) or _AFTER.match(text, amount.end)
    return replace(amount, bound=_BOUNDS[found.lastgroup]) if found else amount
