"""Every setting that a person can change, with its type. Pages, the API and the Companion all read this table."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from zoneinfo import available_timezones

from loomworks.language.numbers import NUMBER_WORDS

Value = str | int

MAX_NAME_LENGTH = 40
REPLY_LENGTHS = ("short", "normal", "detailed")
SILENCE_SECONDS = range(1, 31)

_LENGTH_WORDS = {
    **dict.fromkeys(("short", "shorter", "brief", "briefer", "concise", "terse"), "short"),
    **dict.fromkeys(("normal", "medium", "default", "standard"), "normal"),
    **dict.fromkeys(("detailed", "long", "longer", "full", "thorough"), "detailed"),
}
_ZONE_WORDS = {
    "eastern": "America/New_York",
    "central": "America/Chicago",
    "mountain": "America/Denver",
    "pacific": "America/Los_Angeles",
    "uk": "Europe/London",
    "india": "Asia/Kolkata",
    "beijing": "Asia/Shanghai",
}


@dataclass(frozen=True)
class Setting:
    """`parse` turns what a person typed or said into the value, or raises ValueError with words for them."""

    key: str
    label: str
    help: str
    default: Value
    parse: Callable[[str], Value]
    choices: Callable[[], tuple[str, ...]] | None = None


@cache
def time_zones() -> tuple[str, ...]:
    return tuple(sorted(available_timezones() - {"localtime", "Factory"}))


def _parse_name(raw: str) -> str:
    name = " ".join(raw.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise ValueError(f"The Companion’s name needs 1 to {MAX_NAME_LENGTH} printable characters.")
    return name


def _parse_length(raw: str) -> str:
    if length := _LENGTH_WORDS.get(raw.strip().lower()):
        return length
    raise ValueError("Reply length can be short, normal or detailed.")


def _parse_time_zone(raw: str) -> str:
    """A zone's full name in any case, or just its city."""
    wanted = "_".join(raw.lower().split()).removesuffix("_time")
    by_name = {zone.lower(): zone for zone in time_zones()}
    by_city = {zone.lower().rpartition("/")[2]: zone for zone in reversed(time_zones()) if not zone.startswith("Etc/")}
    if zone := by_name.get(wanted) or _ZONE_WORDS.get(wanted) or by_city.get(wanted):
        return zone
    raise ValueError("That time zone is not known. Name a large city in it, such as Tokyo or Europe/Paris.")


def _parse_seconds(raw: str) -> int:
    word = re.sub(r"\s*(seconds?|secs?|(?<=\d)s)$", "", raw.strip().lower())
    numbers = {str(seconds): seconds for seconds in SILENCE_SECONDS} | {
        w: n for w, n in NUMBER_WORDS.items() if 0 < n <= 10
    }
    if word in numbers:
        return numbers[word]
    raise ValueError(f"The silence must be a whole number of seconds from 1 to {SILENCE_SECONDS[-1]}.")


SETTINGS = {
    setting.key: setting
    for setting in (
        Setting(
            key="companion_name",
            label="The Companion’s name",
            help="What you call it. Only you see this.",
            default="Companion",
            parse=_parse_name,
        ),
        Setting(
            key="reply_length",
            label="Reply length",
            help="How much the Companion says when it answers.",
            default="normal",
            parse=_parse_length,
            choices=lambda: REPLY_LENGTHS,
        ),
        Setting(
            key="time_zone",
            label="Time zone",
            help="Dates are shown, searched and filtered in this zone.",
            default="UTC",
            parse=_parse_time_zone,
            choices=time_zones,
        ),
        Setting(
            key="silence_seconds",
            label="Seconds of silence before dictation is sent",
            help="How long you can pause while speaking to the Companion.",
            default=3,
            parse=_parse_seconds,
        ),
    )
}
