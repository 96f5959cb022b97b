"""Reading "until Friday" or "for two weeks" as a moment. A named day lasts to its end, in the speaker's time zone."""

import re
from datetime import date, datetime, time, timedelta

from dateutil import parser
from dateutil.relativedelta import relativedelta

COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "ten": 10}
COUNT = rf"(?:\d{{1,3}}|{'|'.join(COUNTS)})"
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
UNTIL = r"\b(?:until|till|through)\s+(?:the\s+)?"

DURATION = re.compile(rf"\bfor\s+(?:the\s+next\s+)?(?:({COUNT})\s+|(?<=next\s))(hour|day|week|month|year)s?\b", re.I)
PERIOD = re.compile(
    rf"(?:{UNTIL}end\s+of\s+(?:the\s+|this\s+)?|\b(?:for\s+)?(?:the\s+rest\s+of\s+the|this)\s+)(day|week|month|year)\b"
    r"|\b(?:for\s+)?(today)\b",
    re.I,
)
NAMED_DAY = re.compile(
    rf"{UNTIL}(?:next\s+)?(tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day|\d{{4}}-\d\d-\d\d"
    rf"|(?:{DAY}\s+(?:of\s+)?{MONTH}|{MONTH}\s+{DAY})(?:,?\s+\d{{4}})?)\b",
    re.I,
)
LAST_DAY_OF = {
    "today": relativedelta(),
    "day": relativedelta(),
    "week": relativedelta(weekday=6),
    "month": relativedelta(day=31),
    "year": relativedelta(month=12, day=31),
}


def read_count(word: str) -> int:
    return int(word) if word.isdecimal() else COUNTS[word.lower()]


def cut_expiry(text: str, now: datetime) -> tuple[datetime | None, str]:
    """The expiry that the text names, if any, and the text without those words."""
    if found := DURATION.search(text):
        return now + relativedelta(**{f"{found[2].lower()}s": read_count(found[1] or "1")}), DURATION.sub(" ", text, 1)
    if found := PERIOD.search(text):
        return end_of_day(now.date() + LAST_DAY_OF[(found[1] or found[2]).lower()], now), PERIOD.sub(" ", text, 1)
    if (found := NAMED_DAY.search(text)) and (day := _read_day(found[1].lower(), now)):
        return end_of_day(day, now), NAMED_DAY.sub(" ", text, 1)
    return None, text


def end_of_day(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(23, 59, 59), now.tzinfo)


def _read_day(words: str, now: datetime) -> date | None:
    if words == "tomorrow":
        return now.date() + timedelta(days=1)
    try:
        day = parser.parse(words, default=now).date()
    except (ValueError, OverflowError):
        return None
    names_year = re.search(r"\d{4}", words)
    return day + relativedelta(years=1) if day < now.date() and not names_year else day
