"""What the reader is given, and what it gives back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Any

from loomworks.language.dates import long_date
from loomworks.language.periods import calendar_period
from loomworks.language.sentences import sentence_spans
from rooms.memory.readings.vocabulary import Precision

SUBJECT_LIMIT = 200
Span = tuple[int, int]
_ISO = re.compile(r"\d{4}-\d\d(-\d\d)?", re.A)


@dataclass(frozen=True, order=True)
class Day:
    """A day, or a month where no more is known."""

    first: date
    precision: str = Precision.DAY

    @classmethod
    def parse(cls, text: str) -> "Day":
        """From `2024-03-05` or `2024-03`. Anything else is a ValueError."""
        if not (match := _ISO.fullmatch(text)):
            raise ValueError(text)
        return cls(date.fromisoformat(text)) if match[1] else cls(date.fromisoformat(f"{text}-01"), Precision.MONTH)

    @property
    def is_exact(self) -> bool:
        return self.precision == Precision.DAY

    @property
    def last(self) -> date:
        return self.first if self.is_exact else calendar_period("month", self.first)[1]

    @property
    def iso(self) -> str:
        return self.first.isoformat()[: 10 if self.is_exact else 7]

    def __str__(self) -> str:
        return long_date(self.first) if self.is_exact else long_date(self.first).partition(" ")[2]


@dataclass(frozen=True, eq=False)
class Note:
    text: str
    heading: tuple[str, ...] = ()
    layout: Mapping[str, Any] = field(default_factory=dict)
    locator: str = ""
    added_on: date = date.max
    author: str = ""  # Set only if they typed or spoke it, so that "I" and "today" are theirs.
    internal: bool = False
    sent_on: date | None = None  # The day of the message that its file was attached to.

    @cached_property
    def start(self) -> int:
        """Where its own words begin, after a list's lead-in or a speaker's name."""
        speaker = self.layout.get("speaker")
        return min(speaker[1] + 2 if speaker else int(self.layout.get("lead_in", 0)), len(self.text))

    @property
    def body(self) -> str:
        return self.text[self.start :]

    @property
    def lead_in(self) -> str:
        return self.text[: self.layout.get("lead_in", 0)].strip()

    @property
    def speaker(self) -> str:
        return self.text[slice(*self.layout["speaker"])] if "speaker" in self.layout else self.author

    @property
    def form(self) -> str:
        return str(self.layout.get("form", ""))

    @cached_property
    def cells(self) -> list[tuple[str, Span]]:
        """A row's column names, in lower case, each with where its value stands."""
        return [(self.text[a:b].lower().strip(), (c, d)) for a, b, c, d in self.layout.get("cells", ())]

    @cached_property
    def sentences(self) -> list[Span]:
        return [(self.start + start, self.start + end) for start, end in sentence_spans(self.body)]


@dataclass
class Dating:
    """With `choices`, the day is doubtful. It may then be unknown as well."""

    day: Day | None = None
    basis: str = ""
    choices: tuple[Day, ...] = ()


@dataclass
class Found:
    """An entry as it was read. Its due day is worked out later, since a person may correct the day it counts from."""

    kind: str
    start: int
    end: int
    basis: str
    subject: str = ""
    outcome: str = ""
    reason: Span = (0, 0)
    owner: str = ""
    due: str = ""  # The words that may say when.
    state: str = ""
    replaced_by: str = ""  # The words with which a decision record names its successor.
    replaces: str = ""
