"""Finds the date that a note opens with, as in "3 May 2024: the lease was signed"."""

import re
from dataclasses import dataclass
from datetime import date

from loomworks.language.dates import find_dates

# The longest speaker's name and date.
_REACH = 100
_AFTER_LABEL = re.compile(r"(?:\]:?|(?: \(https?://\S+\))?\s*(?::|[-–—] ))\s*(?=\S)")
_SPEAKER = re.compile(r"([^\W\d][\w .'-]{0,40}) \(")
_AFTER_SPEAKER = re.compile(r"\):\s*(?=\S)")
_OPENS_SENTENCE = re.compile(r"On (?:\w+day,? )?(?:the )?|In ")


@dataclass(frozen=True)
class Stamp:
    day: date
    shown: str
    rest: str


def leading_date(text: str) -> Stamp | None:
    written = next(iter(find_dates(text[:_REACH])), None)
    if not (written and (named := written.named) and named.year and named.month):
        return None
    day, shown = named.days(default_year=named.year)[0], text[written.start : written.end]
    before = text[: written.start]
    if before in ("", "[") and (joint := _AFTER_LABEL.match(text, written.end)):
        return Stamp(day, shown, text[joint.end() :])
    if (speaker := _SPEAKER.fullmatch(before)) and (joint := _AFTER_SPEAKER.match(text, written.end)):
        return Stamp(day, shown, f"{speaker[1]}: {text[joint.end() :]}")
    # In "On 3 May 2024 the lease was signed" the date is part of the sentence, and stays in it.
    return Stamp(day, shown, text) if _OPENS_SENTENCE.fullmatch(before) else None
