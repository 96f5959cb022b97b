"""Calendar dates written in English or as ISO 8601. `3/4/2026` is left alone: it means two different days."""

import calendar
import re
from dataclasses import dataclass
from datetime import date, timedelta

MONTH_NAMES = "january february march april may june july august september october november december".split()  # noqa: SIM905
MONTHS = {name[:length]: number for number, name in enumerate(MONTH_NAMES, 1) for length in (3, 9)} | {"sept": 9}
_MONTH = "|".join(sorted(MONTHS, key=len, reverse=True))
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_YEAR = r"(?:19|20)\d\d"
_DATE = re.compile(
    rf"""\b(?:(?P<iso_year>{_YEAR})-(?P<iso_month>0[1-9]|1[0-2])(?:-(?P<iso_day>{_DAY}))?(?![\d-])
    |(?:(?P<day_before>{_DAY})(?:st|nd|rd|th)?\s+(?:of\s+)?)?(?P<month>{_MONTH})\b
        (?(day_before)|(?:\.?\s+(?P<day_after>{_DAY})(?:st|nd|rd|th)?\b)?)(?:\.?,?\s*(?:of\s+)?(?P<year>{_YEAR})\b)?
    |(?P<only_year>{_YEAR})\b)""",
    re.IGNORECASE | re.VERBOSE,
)
_RELATIVE = re.compile(r"\b(today|yesterday|(?:this|last) (?:week|month|year))\b", re.IGNORECASE)
_PREPOSITION = re.compile(r"\b(in|of|during|since|until|by|for|from|last|next|early|late|mid)[ -]$", re.IGNORECASE)


@dataclass(frozen=True)
class NamedDate:
    """A day, a month or a year. A part that the text leaves out is 0."""

    year: int
    month: int
    day: int

    def days(self, *, default_year: int) -> tuple[date, date]:
        """The first and the last day that it covers."""
        year = self.year or default_year
        if not self.month:
            return date(year, 1, 1), date(year, 12, 31)
        last = calendar.monthrange(year, self.month)[1]
        return date(year, self.month, min(self.day or 1, last)), date(year, self.month, min(self.day or last, last))

    def within(self, other: "NamedDate") -> bool:
        """Whether the other says at least what this one says."""
        return self.year in (0, other.year) and self.month in (0, other.month) and self.day in (0, other.day)


def named_dates(text: str) -> list[NamedDate]:
    return [named for match in _DATE.finditer(text) if (named := _read(match))]


def without_dates(text: str) -> str:
    return _DATE.sub(lambda match: " " if _read(match) else match[0], text)


def relative_days(text: str, *, today: date) -> list[tuple[date, date]]:
    """The first and last day of each "yesterday", "last week" and the like."""
    if not (phrases := _RELATIVE.findall(text)):
        return []
    day, monday, first = timedelta(days=1), today - timedelta(days=today.weekday()), today.replace(day=1)
    periods = {
        "today": (today, today),
        "yesterday": (today - day, today - day),
        "this week": (monday, today),
        "last week": (monday - 7 * day, monday - day),
        "this month": (first, today),
        "last month": ((first - day).replace(day=1), first - day),
        "this year": (date(today.year, 1, 1), today),
        "last year": (date(today.year - 1, 1, 1), date(today.year - 1, 12, 31)),
    }
    return [periods[phrase] for phrase in map(str.casefold, phrases) if phrase in periods]


def _read(match: re.Match[str]) -> NamedDate | None:
    year = int(match["iso_year"] or match["year"] or match["only_year"] or 0)
    day = int(match["iso_day"] or match["day_before"] or match["day_after"] or 0)
    name = (match["month"] or "").casefold()
    # Alone, "may", "march" and "Jan" are more often a verb or a person.
    ambiguous = name and not year and not day and (len(name) <= 3 or name == "march")
    if ambiguous and not (name in MONTH_NAMES and _PREPOSITION.search(match.string[: match.start()][-8:])):
        return None
    return NamedDate(year, int(match["iso_month"] or MONTHS.get(name, 0)), day)
