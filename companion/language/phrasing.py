"""The pieces that every reader of a message shares."""

import re

# No command is this long, so no pattern has to cope with more.
LONGEST_COMMAND = 300


def pattern(source: str) -> re.Pattern[str]:
    """A space stands for any run of white space, and an apostrophe for either kind."""
    return re.compile(source.replace(" ", r"\s+").replace("'", "['’]"), re.I | re.S)


OPENING = pattern(
    r"(?:(?:ok(?:ay)?|yes|yeah(?!,? right)|yep|no(?=,)|sure|right|great|good|thanks|now|then|so|actually|please|just"
    r"|companion|go ahead and|let's|i want to|i'd like to|i want you to|that's (?:right|correct|wrong))[,.!:]? ){0,6}"
)
CLOSING = pattern(r"(?:,? (?:please|now|for me|thanks|thank you)){0,3}[.!]{0,3}$")
POLITE_QUESTION = pattern(r"(?:can|could|would|will) you (?:please )?")


def without_opening(message: str) -> str:
    text = message.strip()
    opening = OPENING.match(text)
    return text[opening.end() :] if opening else text


def command_in(message: str) -> str:
    """A short message without its pleasantries. A question keeps its form, so it matches no instruction."""
    text = " ".join(message.split())
    return CLOSING.sub("", without_opening(text), count=1) if len(text) <= LONGEST_COMMAND else ""


def request_in(message: str) -> str:
    """As `command_in`, but "could you …?" counts too. For acts that decide nothing."""
    return command_in(POLITE_QUESTION.sub("", command_in(message.strip().rstrip("?")), count=1))


def unquoted(text: str) -> str:
    text = text.strip()
    quoted = re.fullmatch(r"[\"“]([^\"“”]*)[\"”]\.?|['‘]([^'‘’]*)['’]\.?", text)
    return (quoted[1] or quoted[2] or "").strip() if quoted else text
