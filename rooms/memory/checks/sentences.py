"""The sentences of a text to check, and the limits on it."""

import re
from collections.abc import Iterable

from loomworks.errors import Invalid
from loomworks.language.sentences import sentences
from loomworks.language.words import terms

AT_ONCE = 20
MOST_SENTENCES = 2_000
MOST_CHARACTERS = 400_000
LONGEST_SENTENCE = 2_000

_MARKER = re.compile(r"(?:#{1,6}|[-*+•>]|\d{1,3}[.)]) +")
# A line that was only wrapped is long and unfinished, or goes on in lower case.
_WRAP = re.compile(r"(?<=[^\s.!?:])[^\S\n]?\n[^\S\n]{0,8}(?=[a-z](?![.)] ))")
_FULL_LINE = re.compile(r"^(.{60,100}(?<![.!?:]))\n(?=\w)", re.M)


def sentences_to_check(paragraphs: Iterable[str]) -> list[str]:
    found = []
    for paragraph in paragraphs:
        unwrapped = _WRAP.sub(" ", _FULL_LINE.sub(r"\1 ", paragraph))
        for sentence in sentences(unwrapped, by_line=True):
            marker = _MARKER.match(sentence)
            if terms(words := sentence[marker.end() if marker else 0 :]):
                found.append(words)
        if len(found) > MOST_SENTENCES:
            raise Invalid(f"The text has over {MOST_SENTENCES:,} sentences. Check it in parts.", code="too_long")
    if not found:
        raise Invalid("The text has no words to check.", code="empty")
    return found
