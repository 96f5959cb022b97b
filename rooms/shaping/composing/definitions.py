"""Where the notes say what a document's subject is."""

import re

from loomworks.language.sentences import sentence_spans
from rooms.manifestation.organising.words import stems
from rooms.shaping.composing.parts import Line, Material
from rooms.shaping.composing.passages import shortened
from rooms.shaping.composing.registers import in_order
from rooms.shaping.composing.statements import tidy

LONGEST = 70  # In words.
_DEFINES = re.compile(
    r"(?:The (?:aim|goal|purpose|objective) of (?P<of>[^.:;,]{2,80}?) is\b"
    r"|(?P<name>[^.:;,()]{2,80}?)(?: \([^()]{1,90}\))? (?:(?:is|are) (?:an?|the|our)|stands for|refers to|means))"
    r"(?: \S+){3}"
)


def definition(material: Material) -> list[Line]:
    """The earliest, with the sentence after it. The subject itself must be what is defined, and not a part of it."""
    if not (wanted := set(stems(material.about))):
        return []
    found = []
    for note in material.notes:
        reading = material.reading(note)
        spans = [] if reading.entries or note.form in ("code", "row") else sentence_spans(note.body)
        for at, (start, end) in enumerate(spans):
            match = _DEFINES.match(tidy(note.body[start:end]))
            if match and set(stems(match["of"] or match["name"])) == wanted:
                text = tidy(note.body[start : spans[at : at + 2][-1][1]])
                found.append(shortened(Line(text, (note,), when=reading.day), LONGEST))
    return in_order(found)[:1]
