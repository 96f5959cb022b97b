"""Reading "until Friday" or "for two weeks" as a moment. A named day lasts to its end, in the speaker's time zone."""

import re
from datetime import date, datetime, time

from loomworks.language.dates import ENGLISH_MONTH
from loomworks.language.numbers import NUMBER_WORDS
from loomworks.language.periods import WEEKDAYS, calendar_period, find_periods, later

COUNTS = {"a": 1, "an": 1} | {word: count for word, count in NUMBER_WORDS.items() if 1 <= count <= 10}
COUNT = rf"(?:\d{{1,3}}|{'|'.join(COUNTS)})"
MONTH = ENGLISH_MONTH.removesuffix(r"\.?")
DAY = r"\d{1,2}(?:st|nd|rd|th)?"
UNTIL = r"\b(?:until|till|through)\s+(?:the\s+)?"

DURATION = re.compile(rf"\bfor\s+(?:the\s+next\s+)?(?:({COUNT})\s+|(?<=next\s))(hour|day|week|month|year)s?\b", re.I)
PERIOD = re.compile(
    rf"(?:{UNTIL}end\s+of\s+(?:the\s+|this\s+)?|\b(?:for\s+)?(?:the\s+rest\s+of\s+the|this)\s+)(day|week|month|year)\b"
    r"|\b(?:for\s+)?(today)\b",
    re.I,
)
NAMED_DAY = re.compile(
    rf"{UNTIL}(?:next\s+)?(tomorrow|{'|'.join(WEEKDAYS)}|\d{{4}}-\d\d-\d\d"
    rf"|(?:{DAY}\s+(?:of\s+)?{MONTH}|{MONTH}\s+{DAY})(?:,?\s+\d{{4}})?)\b",
    re.I,
)


def read_count(word: str) -> int:
    return int(word) if word.isdecimal() else COUNTS[word.lower()]


def cut_expiry(text: str, now: datetime) -> tuple[datetime | None, str]:
    """The expiry that the text names, if any, and the text without those words."""
    if found := DURATION.search(text):
        return later(now, read_count(found[1] or "1"), found[2].lower()), DURATION.sub(" ", text, 1)
    if found := PERIOD.search(text):
        _, last = calendar_period((found[1] or "day").lower(), now.date())
        return end_of_day(last, now), PERIOD.sub(" ", text, 1)
    if (found := NAMED_DAY.search(text)) and (day := _read_day(found[1].lower(), now)):
        return end_of_day(day, now), NAMED_DAY.sub(" ", text, 1)
    return None, text


def end_of_day(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(23, 59, 59), now.tzinfo)


def _read_day(words: str, now: datetime) -> date | None:
    # Said on a Friday, "until Friday" ends today: of two readings, a permission takes the shorter.
    words = " ".join(["this", words] if words in WEEKDAYS else words.split())
    periods = find_periods(words, today=now.date(), lean="future")
    whole = [period for period in periods if period.end - period.start == len(words) and period.first == period.last]
    return whole[0].last if whole else None
