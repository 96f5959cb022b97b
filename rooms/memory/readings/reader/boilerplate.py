"""Notes that say nothing of their own."""

import hashlib
import re

from loomworks.language.words import plain_words
from rooms.memory.readings.reader.labels import is_label, kinds_named
from rooms.memory.readings.reader.notes import Note
from rooms.memory.readings.vocabulary import Boilerplate

FEWEST_FILES = 4
FEWEST_WORDS = 5
NOTHING = re.compile(
    r"(?:there (?:were|was|are) )?(?:none|nil|n/?a|nothing|tb[acd]|keine|aucune?"
    r"|no (?:new |further |formal )?(?:decisions?|actions?|action items?|updates?|items?|notes|risks|questions))"
    r"(?: (?:were |was )?(?:yet|to report|noted|made|taken|raised|recorded|identified|today|at this time|this \w+))*",
    re.I,
)


def says_nothing(text: str) -> bool:
    words = text.strip(" .*_-–—()[]☐☒")
    return not words or (len(words) < 70 and bool(NOTHING.fullmatch(words)))


def boilerplate_of(note: Note) -> str:
    """Under a heading or lead-in of its own, as in "Allergies: none", a bare word is an answer."""
    if note.author or note.cells or "speaker" in note.layout or len(note.text) > 90:
        return ""
    above = note.lead_in or (note.heading[-1] if note.heading else "")
    label, _, rest = note.text.partition(":")
    if (
        says_nothing(note.body) and (not above or is_label(above) or (len(note.heading) == 1 and not note.lead_in))
    ) or (rest and kinds_named(label) and says_nothing(rest)):
        return Boilerplate.NOTHING
    is_an_answer = note.text.lower().strip(" .") in ("agreed", "resolved", "decided")
    return Boilerplate.LABEL if is_label(note.text) and not is_an_answer and not note.text.endswith(".") else ""


def fingerprint(note: Note, *, at_an_edge: bool) -> str:
    """A footer or a standing notice opens or ends its file. In the middle, the same words are the same news again."""
    words = plain_words(note.text.lower())
    if not at_an_edge or note.form in ("row", "item") or len(words) < FEWEST_WORDS:
        return ""
    if "field" in note.layout or re.match(r"(?:present|attendees|apologies|absent|in attendance)\b", note.text, re.I):
        return ""
    return hashlib.sha256(" ".join(words).encode()).hexdigest()[:32]
