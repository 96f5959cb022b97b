"""From what a person asked to what is searched for."""

import re

from loomworks.language.words import content_terms

_OPENING = re.compile(
    r"""^\W*(?:please\s+)?(?:(?:can|could)\s+you\s+)?(?:
        what\s+(?:do|did|does|have|has)\s+(?:i|we|you|(?:the|my|our)\s+(?:record|notes))\s+
            (?:know|say|said|have|tell\s+you|told\s+you|note|noted|save|saved|write|record|recorded)\s+(?:about|on|regarding)
        |(?:tell|remind)\s+me(?:\s+(?:about|of))?
        |do\s+(?:you|we)\s+(?:know|remember)
        |(?:is\s+there|do\s+we\s+have)\s+anything\s+(?:about|on)
    )\s+""",
    re.IGNORECASE | re.VERBOSE,
)
_POINTS_BACK = re.compile(r"\b(?:it|its|he|him|his|she|her|they|them|their|(?:that|this) one|those)\b|\bthat\W*$")
MOST_TERMS_IN_A_FOLLOW_UP = 2


def subject_of(question: str) -> str:
    """Without an opening such as "what do we know about", whose words are in no note."""
    rest = _OPENING.sub("", question)
    return rest if content_terms(rest) else question


def is_follow_up(question: str) -> bool:
    """A short question that points back, such as "when is it due?"."""
    return bool(_POINTS_BACK.search(question)) and len(content_terms(question)) <= MOST_TERMS_IN_A_FOLLOW_UP
