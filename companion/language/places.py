"""The pages and projects that a message names."""

import re
from collections.abc import Sequence

from companion.language.phrasing import pattern

PLACES = {
    "memory": r"memory",
    "manifestation": r"manifestations?",
    "shaping": r"shaping",
    "rendering": r"rendering",
    "considerations": r"considerations",
    "brief": r"brief",
    "members": r"members",
    "inbox": r"inbox",
    "library": r"library",
    "settings": r"settings|preferences",
    "permissions": r"permissions",
    "space": r"(?:your|my|personal) space",
    "home": r"home|dashboard|projects? list",
}


def place_in(message: str) -> str | None:
    return next((place for place, words in PLACES.items() if pattern(rf"\b(?:{words})\b").search(message)), None)


def mention_of(name: str) -> re.Pattern[str]:
    return re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, name.split())) + r"(?!\w)", re.I)


def project_in(message: str, names: Sequence[str]) -> str | None:
    """The longest of these names that the message has in full."""
    folded = message.casefold()
    likely = [name for name in names if name.strip() and name.split()[0].casefold() in folded]
    return max((name for name in likely if mention_of(name).search(message)), key=len, default=None)
