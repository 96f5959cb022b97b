"""Checks on text that people supply, and counts in words."""

import re

from loomworks.errors import Invalid

UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"


def refuse_unstorable(value: str, *, name: str) -> None:
    if found := UNSTORABLE.search(value):
        what = "a NUL character" if found[0] == "\x00" else "half of a surrogate pair"
        raise Invalid(f"{name} contains {what} at position {found.start() + 1}. Remove it.", code="bad_character")


def clean_text(value: str, *, name: str, limit: int, required: bool = True) -> str:
    """The text, trimmed and with plain line ends. `name` starts the refusal's sentence, as in "The note"."""
    refuse_unstorable(value, name=name)
    value = value.replace("\r\n", "\n").replace("\r", "\n").strip()
    if required and not any(not letter.isspace() and letter not in INVISIBLE for letter in value):
        raise Invalid(f"{name} is empty.", code="empty")
    if len(value) > limit:
        raise Invalid(f"{name} has {len(value):,} characters; the limit is {limit:,}.", code="too_long")
    return value


def clean_line(value: str, *, name: str, limit: int = 200, required: bool = True) -> str:
    return clean_text(" ".join(value.split()), name=name, limit=limit, required=required)


def counted(number: int, noun: str) -> str:
    """As in "1 note" and "1,200 notes"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
