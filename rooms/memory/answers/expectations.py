"""Whether some words are the kind of thing that a question asks for: a figure, a time, a reason or a person."""

import re

from loomworks.language.amounts import find_amounts
from loomworks.language.dates import find_dates
from loomworks.language.periods import find_periods
from loomworks.language.times import find_times
from loomworks.language.units import MONEY
from loomworks.language.words import content_terms
from rooms.memory.answers.questions import Question

NEVER = -4
_MONEY = re.compile(r"\b(?:costs?|price|fee|salary|budget|money|pay|paid|charge|spend|spent)\b", re.I)
_PRICE = re.compile(r"\bhow much (?:is|are)\b", re.I)
_FIGURE = re.compile(
    r"\bhow (?:many|much|old|big|far|large|long|high)\b|\bwhat (?:\w+ )?(?:percent|number of|size)", re.I
)
_TIME = re.compile(r"^\W*when\b|\b(?:what|which) (?:time|day|date|month|year)\b", re.I)
_WHY = re.compile(r"^\W*why\b|\breasons?\b", re.I)
_REASON = re.compile(
    r"\b(?:because|since|as|so|due to|owing to|in order to|to avoid|reasons?|given|would|concerns?)\b", re.I
)
_PERSON = re.compile(r"^\W*who(?:m|se)?\b", re.I)


def fit_of(words: str, question: Question, *, sentence: str) -> int:
    """1 if they are, less than 0 if they are not or only repeat the question, and 0 if anything might answer."""
    asked = question.text
    if set(content_terms(asked)).issuperset(content_terms(words)):
        return -1
    if _FIGURE.search(asked):
        if not sentence:
            return NEVER  # The number of a heading is not how many there are.
        amounts = find_amounts(words)
        if "much" in asked and (_MONEY.search(asked) or _PRICE.search(asked)):
            return 1 if any(each.unit.dimension == MONEY for each in amounts) or "free" in words else NEVER
        return 1 if amounts or any(map(str.isdigit, sentence)) else NEVER
    if _TIME.search(asked):
        return 1 if find_times(words) or find_dates(words) or find_periods(words, today=question.today) else -1
    if _WHY.search(asked):
        return 1 if _REASON.search(sentence) else -1
    if _PERSON.search(asked):
        return int(words[:1].isupper())
    return 0
