"""Whether some words are the kind of thing that a question asks for: a figure, a time, a reason or a person."""

import re

from loomworks.language.amounts import find_amounts
from loomworks.language.dates import find_dates
from loomworks.language.periods import find_periods
from loomworks.language.times import find_times
from loomworks.language.units import MONEY
from loomworks.language.words import content_terms
from rooms.memory.answers.questions import Question
from rooms.memory.readings.reader.wording import reason_in

NEVER = -4
# The reader is at its surest when it gives a day for a time.
A_DAY = 4 * NEVER
_MONEY = re.compile(r"\b(?:costs?|price|fee|salary|budget|money|pay|paid|charge|spend|spent)\b", re.I)
_PRICE = re.compile(r"\bhow much (?:is|are)\b", re.I)
_FIGURE = re.compile(
    r"\bhow (?:many|much|old|big|far|large|long|high)\b|\bwhat (?:\w+ )?(?:percent|number of|size)", re.I
)
_TIME = re.compile(r"^\W*when\b|\b(?:what|which) (?:time|day|date|month|year)\b", re.I)
_CLOCK = re.compile(r"\bwhat time\b(?! (?:of|period|zone|frame)\b)", re.I)
_REASON = re.compile(r", so\b|\b(?:because|based on|to avoid|reasons?|rationale|concerns?)\b", re.I)
_PERSON = re.compile(r"^\W*who(?:m|se)?\b", re.I)


def gives_a_reason(sentence: str) -> bool:
    return any(reason_in(sentence, (0, len(sentence)), None)) or bool(_REASON.search(sentence))


def fit_of(words: str, question: Question, *, sentence: str) -> int:
    """1 if they are, less than 0 if they are not or only repeat the question, and 0 if anything might answer."""
    asked = question.text
    if set(content_terms(asked)).issuperset(content_terms(words)):
        return NEVER if _FIGURE.search(asked) or _PERSON.search(asked) else -1
    if _FIGURE.search(asked):
        if not sentence:
            return NEVER  # The number of a heading is not how many there are.
        amounts = find_amounts(words)
        if "much" in asked and (_MONEY.search(asked) or _PRICE.search(asked)):
            return 1 if any(each.unit.dimension == MONEY for each in amounts) or "free" in words else NEVER
        return 1 if amounts or any(map(str.isdigit, sentence)) else NEVER
    if _CLOCK.search(asked):
        return 1 if find_times(words) else 0 if find_times(sentence) else A_DAY if find_dates(words) else NEVER
    if _TIME.search(asked):
        return 1 if find_times(words) or find_dates(words) or find_periods(words, today=question.today) else -1
    if _PERSON.search(asked):
        return int(words[:1].isupper())
    return 0
