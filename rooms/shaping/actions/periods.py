"""A document's period, from everyday words."""

import re
from datetime import date

from loomworks.errors import Invalid
from loomworks.language.dates import MONTH_NAMES, MONTHS
from loomworks.language.periods import days_asked_about, find_periods

PERIOD_LIMIT = 100
EXAMPLES = "“last quarter”, “since March”, “2023” or “1 May to 30 June 2024”"
_DAY, _MONTH = r"\d\d?(?:st|nd|rd|th)?\b", f"(?:{'|'.join(MONTH_NAMES)})"
JOINING_WORDS = frozenset(
    re.findall(
        r"\w+",
        "from since after until till to through before by between and in on during for of the last this now date "
        "start beginning end",
    )
)


def read_period(words: str, *, today: date) -> tuple[date | None, date | None]:
    """Its first and last days. An open end is None."""
    words = re.sub(r"^up to\b", "until", " ".join(words.split()), flags=re.I)
    words = _spelt_out(words)
    if not words:
        return None, None
    # A bare month or year is read as a date only after a preposition.
    for text in (f"from {words}", words):
        periods = find_periods(text, today=today)
        unread = text
        for period in reversed(periods):
            unread = unread[: period.start] + unread[period.end :]
        if len(periods) > 2 or not _only_joins(unread) or not (days := days_asked_about(text, today=today)):
            continue
        lone = periods[0].relation if len(periods) == 1 else ""
        if re.search(r" (?:now|date)$", words, re.I):
            lone = "since"
        is_open = lone in ("since", "after") or (lone == "from" and words.lower().startswith("from "))
        return None if days[0] == date.min else days[0], None if is_open else days[1]
    raise Invalid(f"That period was not understood. Try {EXAMPLES}.", code="unknown_period")


def _spelt_out(words: str) -> str:
    """Here "Oct" can only be a month, and the ends of "1–15 March" or "March 1–15" share theirs."""
    words = re.sub(r"[^\W\d]+", lambda word: _in_full(word[0]), words)
    words = re.sub(
        r" - | ?[–—] ?|(?<=[a-z])-(?=[a-z])|(?<![\w-])(\d\d?)-(?=\d\d?(?:[ ,]|$))", r"\1 to ", words, flags=re.I
    )
    words = " ".join(words.split())
    words = re.sub(rf"^((?:from |between )?{_DAY})( (?:to|and) {_DAY})( {_MONTH})", r"\1\3\2\3", words, flags=re.I)
    return re.sub(rf"({_MONTH} )({_DAY} (?:to|and) )(?={_DAY}(?! {_MONTH}))", r"\1\2\1", words, flags=re.I)


def _in_full(word: str) -> str:
    return MONTH_NAMES[month - 1].title() if (month := MONTHS.get(word.lower())) else word


def _only_joins(text: str) -> bool:
    """Anything else in it would be a part of the period that was not read."""
    return set(re.findall(r"\w+", text.lower())) <= JOINING_WORDS
