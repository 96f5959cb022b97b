"""Finds the date that a note opens with, as in "3 May 2024: the lease was signed"."""

import re
from dataclasses import dataclass
from datetime import date

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
MONTH = "(?:" + "|".join([*MONTHS, "Sept", *(name[:3] for name in MONTHS)]) + r")\b\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
DATE = rf"\d{{4}}-\d\d-\d\d|{_DAY} {MONTH},? \d{{4}}|{MONTH} {_DAY},? \d{{4}}|{MONTH},? \d{{4}}"
_OPENINGS = (
    re.compile(rf"\[?(?P<date>{DATE})(?:\]:?|(?: \(https?://\S+\))?\s*(?::|[-–—] ))\s*(?P<rest>\S.*)", re.S),
    re.compile(rf"(?P<speaker>[^\W\d][\w .'-]{{0,40}}) \((?P<date>{DATE})\):\s*(?P<rest>\S.*)", re.S),
)


@dataclass(frozen=True)
class Stamp:
    day: date
    shown: str
    rest: str


def long_date(day: date) -> str:
    return f"{day.day} {MONTHS[day.month - 1]} {day.year}"


def leading_date(text: str) -> Stamp | None:
    for opening in _OPENINGS:
        if (match := opening.match(text)) and (day := _parse(match["date"])):
            speaker = match.groupdict().get("speaker")
            return Stamp(day, match["date"], f"{speaker}: {match['rest']}" if speaker else match["rest"])
    return None


def _parse(text: str) -> date | None:
    numbers = [int(digits) for digits in re.findall(r"\d+", text)]
    try:
        if month := re.search(MONTH, text):
            number = [name[:3] for name in MONTHS].index(month[0][:3]) + 1
            return date(numbers[-1], number, numbers[0] if len(numbers) > 1 else 1)
        return date(*numbers)
    except ValueError:
        return None
