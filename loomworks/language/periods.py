"""Dates placed on the calendar against a given day: "by Friday", "next month", "Q3 2023", "since March"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, TypeVar

from dateutil.relativedelta import relativedelta

from loomworks.language.dates import NamedDate, find_dates
from loomworks.language.numbers import IN_WORDS, read_number

Lean = Literal["past", "future"]
Days = tuple[date, date]
Moment = TypeVar("Moment", bound=date)

WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_NEAR_DAYS = {"yesterday": -1, "today": 0, "tonight": 0, "eod": 0, "tomorrow": 1}
_STEPS = {"last": -1, "previous": -1, "this": 0, "the": 0, "": 0, "next": 1}
_MONTHS_IN = {"month": 1, "quarter": 3, "half": 6, "year": 12}
_DAYS_IN = {"day": 1, "week": 7, "fortnight": 14}
_ORDINALS = ["first", "second", "third", "fourth"]
_COUNT = rf"\d{{1,3}}|{IN_WORDS}|an?"
_SPAN = r"day|week|fortnight|month|year"
_RELATIVE = re.compile(
    rf"""\b(?:(?P<near>{"|".join(_NEAR_DAYS)})
    |(?:(?P<which>last|this|next)\ )?(?P<weekday>{"|".join(WEEKDAYS)})(?:\ (?P<of_week>last|this|next)\ week)?
    |(?:(?:in|over|during|for)\ )?the\ (?P<way>last|past|next|coming)
        \ (?:(?P<many>{_COUNT})\ )?(?P<stretch>{_SPAN})s?(?!\ of\b)
    |(?P<step>last|previous|this|next|(?<=end\ of\ )(?:the|))\ ?(?P<unit>weekend|week|month|quarter|year)(?!\ of\b)
    |(?:in|within)\ (?P<ahead>{_COUNT})\ (?P<ahead_unit>{_SPAN})s?
    |(?P<ago>{_COUNT})\ (?P<ago_unit>{_SPAN})s?\ ago
    |(?:(?P<year_first>(?:19|20)\d\d)[-\ ]?)?
        (?:q(?P<quarter>[1-4])|h(?P<half>[12])(?=\ \d{{4}})
        |(?P<nth>{"|".join(_ORDINALS)})\ (?P<part>quarter|half(?=\ of\ \d{{4}})))
        (?:(?:\ of\ |[-\ /])(?P<year>(?:19|20)\d\d))?
    |(?:(?<=by\ )|(?<=on\ )|(?<=until\ ))the\ (?P<nth_day>[12]\d|3[01]|[1-9])(?:st|nd|rd|th)(?!\ [a-z]))\b""",
    re.I | re.X | re.A,
)
_LEAD_IN = re.compile(
    r"\b(?:(?P<relation>by|before|until|till|through|since|after|from|between|on|in|during|due|deadline|no later than)"
    r"(?: (?:is|on|by|date))?:? )?(?:(?:the )?(?P<edge>end|start|beginning) of )?(?:(?P<step>last|this|next) )?\Z",
    re.I | re.A,
)
_DEADLINES = ("by", "before", "until", "till", "due", "deadline", "no later than")


@dataclass(frozen=True)
class Period:
    """The days that some words name. `relation` is the word that leads in to them, such as "by" or "since"."""

    start: int
    end: int
    first: date
    last: date
    relative: bool = False
    relation: str = ""


def find_periods(text: str, *, today: date, lean: Lean = "past", day_first: bool | None = None) -> list[Period]:
    """In order. "Friday" and "March 8" are the nearest on the side of `lean`. An ambiguous date gives nothing."""
    written = list(_written(text, today, lean, day_first))
    # In "Friday 3 May" the weekday adds nothing.
    dated = {period.start - gap for period in written if period.first == period.last for gap in (1, 2, 5)}
    relative = [
        Period(*match.span(), *days, relative=not (match["year"] or match["year_first"]))
        for match in _RELATIVE.finditer(text)
        if (days := _relative(match, today, lean))
    ]
    found: list[Period] = []
    weekday: Period | None = None
    for period in sorted([*written, *relative], key=lambda period: (period.start, -period.end)):
        if period.end in dated and text[period.start : period.end].lower().endswith(tuple(WEEKDAYS)):
            weekday = period
        elif not found or period.start >= found[-1].end:
            found.append(_led_in(text, replace(period, start=weekday.start) if weekday else period))
            weekday = None
    return found


def days_asked_about(text: str, *, today: date) -> Days | None:
    """The one stretch that a question covers: "in November", "since Q3", "between March and May 2023"."""
    if not (periods := find_periods(text, today=today)):
        return None
    one, other = periods[0], periods[-1]
    if len(periods) == 2 and one.relation in ("between", "from", "since") and other.start - one.end < 12:
        one = find_periods(text, today=other.last)[0] if one.first > other.last or not one.relative else one
        return one.first, other.last
    if one.relation in ("since", "after"):
        return (one.first if one.relation == "since" else one.last + timedelta(days=1)), max(today, one.last)
    if one.relation in _DEADLINES:
        return date.min, one.first - timedelta(days=1) if one.relation == "before" else one.last
    return min(period.first for period in periods), max(period.last for period in periods)


def due_day(text: str, *, said_on: date, day_first: bool | None = None) -> date | None:
    """The day that a task is due: the one after "by" or the like, or else the first that is still to come."""
    periods = find_periods(text, today=said_on, lean="future", day_first=day_first)
    for period in periods:
        if period.relation in _DEADLINES:
            return period.first if period.relation == "before" else period.last
    for period in periods:
        is_a_bare_year = period.end - period.start == 4 and (period.last - period.first).days > 360
        # "The minutes of 7 February", said in March, look back a month and not on by eleven.
        looks_back = period.last.year > said_on.year and str(period.last.year) not in text and not period.relative
        if looks_back and (period.first - said_on).days > 183:
            continue
        if period.last >= said_on and period.relation not in ("since", "after", "from") and not is_a_bare_year:
            return period.last
    return None


def place(named: NamedDate, *, today: date, lean: Lean) -> Days:
    """A date with no year falls in the nearest year on the side of `lean`."""
    first, last = named.days(default_year=today.year)
    if lean == "past" and first > today:
        return named.days(default_year=today.year - 1)
    if lean == "future" and last < today:
        return named.days(default_year=today.year + 1)
    return first, last


def calendar_period(unit: str, day: date, step: int = 0) -> Days:
    """The day, week, weekend, month, quarter or year that holds a day, or one some steps from it."""
    if unit == "day":
        return day + timedelta(days=step), day + timedelta(days=step)
    if unit in ("week", "weekend"):
        monday = day + timedelta(days=7 * step - day.weekday())
        return monday + timedelta(days=5 if unit == "weekend" else 0), monday + timedelta(days=6)
    months = _MONTHS_IN[unit]
    first = date(day.year, day.month - (day.month - 1) % months, 1) + relativedelta(months=months * step)
    return first, first + relativedelta(months=months, days=-1)


def later(moment: Moment, count: int, unit: str) -> Moment:
    """So many hours, days, weeks, fortnights, months or years on, by the calendar."""
    days, months = _DAYS_IN.get(unit, 0), _MONTHS_IN.get(unit, 0)
    return moment + relativedelta(hours=count * (unit == "hour"), days=count * days, months=count * months)


def _written(text: str, today: date, lean: Lean, day_first: bool | None) -> Iterator[Period]:
    for written in find_dates(text, day_first=day_first):
        if named := written.named:
            before = text[max(written.start - 5, 0) : written.start].lower()
            if before == "last ":
                days = place(named, today=today.replace(day=1) - timedelta(days=1), lean="past")
            elif before == "next ":
                days = place(named, today=calendar_period("month", today, 1)[0], lean="future")
            else:
                days = (
                    named.days(default_year=today.year) if before == "this " else place(named, today=today, lean=lean)
                )
            yield Period(written.start, written.end, *days)


def _led_in(text: str, period: Period) -> Period:
    if not (match := _LEAD_IN.search(text, max(period.start - 40, 0), period.start)):
        return period
    first, last = period.first, period.last
    if match["edge"]:
        first = last = last if match["edge"].lower() == "end" else first
    return replace(period, first=first, last=last, relation=(match["relation"] or "").lower())


def _relative(match: re.Match[str], today: date, lean: Lean) -> Days | None:
    said = {name: words.lower() for name, words in match.groupdict().items() if words is not None}
    if "near" in said:
        return calendar_period("day", today, _NEAR_DAYS[said["near"]])
    if "weekday" in said:
        day = _weekday(said, today, lean)
        return day, day
    if "unit" in said:
        return calendar_period(said["unit"], today, _STEPS[said["step"]])
    if "nth_day" in said:
        number, step = int(said["nth_day"]), 1 if lean == "future" else -1
        day = today + relativedelta(day=number, months=step if (number - today.day) * step < 0 else 0)
        return day, day
    if unit := said.get("stretch") or said.get("ahead_unit") or said.get("ago_unit"):
        return _counted(said, unit, today)
    number = int(said.get("quarter") or said.get("half") or _ORDINALS.index(said["nth"]) + 1)
    unit = "half" if "half" in said else said.get("part", "quarter")
    if (month := number * _MONTHS_IN[unit]) > 12:
        return None
    year = int(said.get("year") or said.get("year_first") or 0)
    inside = NamedDate(year, month if lean == "future" else month - _MONTHS_IN[unit] + 1, 0)
    return calendar_period(unit, place(inside, today=today, lean=lean)[0])


def _counted(said: dict[str, str], unit: str, today: date) -> Days | None:
    words = said.get("many") or said.get("ahead") or said.get("ago") or "a"
    if (count := 1 if words in ("a", "an") else int(read_number(words))) > 999:
        return None
    back, ahead = later(today, -count, unit), later(today, count, unit)
    if "way" in said:
        return (back, today) if said["way"] in ("last", "past") else (today, ahead)
    if "ago" in said:
        return calendar_period("week" if unit == "fortnight" else unit, back)
    return ahead, ahead


def _weekday(said: dict[str, str], today: date, lean: Lean) -> date:
    number, which = WEEKDAYS.index(said["weekday"]), said.get("which")
    if week := said.get("of_week") or (which if which == "next" or (which, lean) == ("this", "past") else None):
        return calendar_period("week", today, _STEPS[week])[0] + timedelta(days=number)
    if which == "last":
        return today - timedelta(days=(today.weekday() - number) % 7 or 7)
    if lean == "past":
        return today - timedelta(days=(today.weekday() - number) % 7)
    return today + timedelta(days=(number - today.weekday()) % 7 or (0 if which else 7))


def relative_days(text: str, *, today: date) -> list[Days]:
    """The days so far of each "yesterday", "last week" and the like."""
    periods = find_periods(text, today=today)
    if not all(period.relative for period in periods):
        return []  # "The Sunday before 25 October" does not count from today.
    return [(period.first, min(period.last, today)) for period in periods if period.first <= today]
