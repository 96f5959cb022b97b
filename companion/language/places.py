"""The pages, projects and documents that a message names."""

import re
from collections.abc import Mapping, Sequence

from companion.language.phrasing import pattern
from companion.language.requests import subject_words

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
DOCUMENTS = {
    "one_pager": pattern(r"\bone[-\s]?page|\bbriefing(?: note| paper)?|\bbrief(?= on| about)"),
    "status_report": pattern(r"\b(?:status|progress|weekly|monthly|quarterly) (?:report|update)"),
    "decision_log": pattern(r"\bdecisions? (?:log|register)|\blog(?= of (?:\w+ ){0,2}decisions)"),
    "faq": pattern(r"\bfaqs?\b|\bfrequently asked"),
    "requirements": pattern(r"\brequirements\b"),
    "handbook": pattern(r"\bhandbooks?\b"),
    "agenda": pattern(r"\bagendas?\b"),
    "timeline": pattern(r"\btimelines?\b|\bchronology"),
}
FORMATS = {
    "pdf": pattern(r"\bpdfs?\b"),
    "docx": pattern(r"\b(?:docx|word)\b"),
    "html": pattern(r"\bhtml\b"),
    "md": pattern(r"\b(?:markdown|md)\b"),
}
GOING = pattern(
    r"\b(?:open|switch|go|jump|move|take|bring|pull|work|focus|load|enter|resume|change|back|over|into|let's|want|like"
    r"|please|now|other|another|projects?|engagements?)\b"
)


def place_in(message: str) -> str | None:
    return next((place for place, words in PLACES.items() if pattern(rf"\b(?:{words})\b").search(message)), None)


def mention_of(name: str) -> re.Pattern[str]:
    return re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, name.split())) + r"(?!\w)", re.I)


def project_in(message: str, names: Sequence[str]) -> str | None:
    """The longest of these names that the message has in full."""
    folded = message.casefold()
    likely = [name for name in names if name.strip() and name.split()[0].casefold() in folded]
    return max((name for name in likely if mention_of(name).search(message)), key=len, default=None)


def project_words(message: str) -> str:
    """What is left of "switch to the bridge project" to know the project by."""
    return " ".join(subject_words(GOING.sub(" ", message)))


def address_in(message: str, letter: str) -> int | None:
    """The number in an address such as M3 or D12."""
    found = re.search(rf"\b{letter}(\d{{1,9}})\b", message, re.I)
    return int(found[1]) if found else None


def document_named(message: str, names: Mapping[str, str]) -> str:
    """The key of the kind of document that is meant, given each kind's name by its key."""
    return document_mention(message, names)[0]


def document_mention(message: str, names: Mapping[str, str]) -> tuple[str, tuple[int, int]]:
    """The first that is named, and where: "a timeline of the requirements" is a timeline."""
    forms = [*((key, mention_of(name)) for key, name in names.items() if name.strip()), *DOCUMENTS.items()]
    found = [(key, match.span()) for key, form in forms if (match := form.search(message))]
    return min(found, key=lambda each: (each[1][0], -each[1][1]), default=("", (0, 0)))


def format_in(message: str) -> str:
    return next((form for form, words in FORMATS.items() if words.search(message)), "")


def wants_one_draft(message: str) -> bool:
    return bool(pattern(r"\b(?:draft|spec|specification)\b").search(message))
