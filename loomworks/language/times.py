"""Times of day. A bare "at 7" is left alone: it may be morning, evening or no time at all."""

import re
from dataclasses import dataclass
from datetime import time

_HALF = r"[ap]\.m\.|[ap]\.?m\b"
_TIME = re.compile(
    rf"""(?<![\d$€£])(?<!\d[.,:])(?:
     (?P<hour>1[0-2]|0?[1-9])(?:[:.](?P<minute>[0-5]\d))?
        (?:\s?(?P<half>{_HALF})|(?=(?:\s?[-–]\s?|\ to\ )(?P<until>\d\d?)(?:[:.]\d\d)?\s?(?P<shared>{_HALF})))
    |(?P<hour24>2[0-3]|[01]?\d)(?:(?:[:h]|\.(?=\d\d\ Uhr))(?P<minute24>[0-5]\d)(?::[0-5]\d)?(?!\d)
        |\ (?:o['’]clock|Uhr)\b)
    |\b(?P<word>noon|midday|midnight)\b)""",
    re.I | re.X,
)


@dataclass(frozen=True)
class WrittenTime:
    """`7:30` has two readings, and `7:30 pm`, `07:30` and `19:30` one."""

    start: int
    end: int
    readings: tuple[time, ...]

    def agrees_with(self, other: "WrittenTime") -> bool:
        return not set(self.readings).isdisjoint(other.readings)


def find_times(text: str) -> list[WrittenTime]:
    return [WrittenTime(*match.span(), _readings(match)) for match in _TIME.finditer(text)]


def _readings(match: re.Match[str]) -> tuple[time, ...]:
    if match["word"]:
        return (time(0 if match["word"].lower() == "midnight" else 12),)
    if match["hour"]:
        hour, afternoon = int(match["hour"]) % 12, (match["half"] or match["shared"])[0] in "pP"
        if match["until"] and hour > int(match["until"]) % 12:  # "11-1pm" starts in the morning.
            afternoon = not afternoon
        return (time(hour + 12 * afternoon, int(match["minute"] or 0)),)
    hour, minute = int(match["hour24"]), int(match["minute24"] or 0)
    either = hour < 12 and not match["hour24"].startswith("0")
    return (time(hour, minute), time(hour + 12, minute)) if either else (time(hour, minute),)
