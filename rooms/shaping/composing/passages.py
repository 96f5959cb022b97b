"""A span of a note, with the words around it that it needs in order to be understood alone."""

import re
from dataclasses import replace

from loomworks.language.identifiers import find_identifiers
from loomworks.language.sentences import sentence_spans
from rooms.manifestation.organising.material import Note
from rooms.manifestation.organising.words import stems
from rooms.memory.readings.reader.labels import is_label
from rooms.memory.readings.reader.notes import Span
from rooms.shaping.composing.parts import Line, Material
from rooms.shaping.composing.statements import LEANS_BACK, tidy

SHORT_NOTE = 60  # In words. Cutting one this short saves little, and loses its sense.
LONGEST_OPENING = 45
LONGEST_LEAD_IN = 30
SELF_SUFFICIENT = 24
ELLIPSIS = " […] "
_BOX = re.compile(r"^(?:[☐☒☑✓✔✅]|\[[ xX]?\]|\*(?=\w[^*]*$))\s*")


def word_count(text: str) -> int:
    return len(text.split())


def names(text: str, subject: str, *, share: float = 0.6) -> bool:
    """Whether a text already says what it is about."""
    if wanted := {each.key for each in find_identifiers(subject) if each.kind == "code"}:
        if not wanted <= {each.key for each in find_identifiers(text)}:
            return False
        if share < 1 or word_count(subject) <= 2:
            return True
    words = set(stems(subject))
    return len(words.intersection(stems(text))) >= share * len(words)


def line_of(material: Material, note: Note, spans: list[Span], *, subject: str = "", alone: bool = True) -> Line:
    """`alone` is false where the rest of the note says things that must not be taken for part of this."""
    reading = material.reading(note)
    subject = subject or reading.subject
    start = note.layout.get("lead_in", 0)
    text = tidy(_BOX.sub("", _words(note, start, spans, subject, alone)))
    if note.stamp and reading.day and reading.day.first == note.stamp.day and text.startswith(tidy(note.body)[:40]):
        text = tidy(text.replace(tidy(note.body), note.stamp.rest))
    # A sentence that decides something about a named subject does not need the words above it.
    is_whole = reading.entries and subject and names(text, subject) and not LEANS_BACK.match(text)
    text = text if is_whole else joined(lead_in_of(note, subject), text)
    speaker = note.text[slice(*note.layout["speaker"])] if "speaker" in note.layout else ""
    if speaker and not text.startswith(speaker):  # "I will send it" means nothing without them.
        text = f"{speaker}: {text}"
    lender = reading.subject_from if subject == reading.subject else None
    line = Line(text, (note,), when=reading.day, subject=subject)
    return replace(line, context=(lender,)) if lender else line


def _words(note: Note, start: int, spans: list[Span], subject: str, alone: bool) -> str:
    text = note.text
    if note.form == "row":
        return "; ".join(text[first:last] for first, last in spans)
    if alone and word_count(tidy(note.body)) <= SHORT_NOTE:
        return note.body
    all_spans = [(start + first, start + last) for first, last in sentence_spans(text[start:])]
    kept = [at for at, (first, last) in enumerate(all_spans) if any(first < b and a < last for a, b in spans)]
    if not kept:
        return note.body
    said = tidy(text[all_spans[kept[0]][0] : all_spans[kept[-1]][1]])
    if kept[0] and LEANS_BACK.match(said):
        kept.insert(0, kept[0] - 1)
    # An item of minutes opens by saying what it is about.
    is_clear = names(said, subject) if subject else word_count(said) > SELF_SUFFICIENT
    first = tidy(text[slice(*all_spans[0])])
    fits = word_count(first) <= LONGEST_OPENING and (alone or not subject or names(first, subject))
    if kept[0] and not is_clear and fits:
        kept.insert(0, 0)
    words = ""
    for before, at in zip([None, *kept], kept, strict=False):
        words += ("" if before is None else " " if at == before + 1 else ELLIPSIS) + text[slice(*all_spans[at])]
    return words


def lead_in_of(note: Note, subject: str = "") -> str:
    """An item often completes the words above it. A label such as "Decisions:" adds nothing."""
    above = [part for part in tidy(note.lead_in).rstrip(": ").split(": ") if part and not is_label(part)]
    if word_count(" ".join(above)) > LONGEST_LEAD_IN:
        # Its title, if it has one, and the sentence that leads into the list.
        last = above[-1][sentence_spans(above[-1])[-1][0] :]
        above = list(dict.fromkeys(part for part in (above[0], last) if word_count(part) <= LONGEST_LEAD_IN))
        above = [part for part in above or [last] if not part.startswith("…")]
    lead_in = _BOX.sub("", ": ".join(above))
    return "" if subject and set(stems(lead_in)) <= set(stems(subject)) else lead_in


def joined(lead_in: str, text: str) -> str:
    if not lead_in or text.startswith(lead_in):
        return text
    return f"{lead_in} {text}" if lead_in.endswith((".", "?", "!")) else f"{lead_in}: {text}"


def shortened(line: Line, words: int) -> Line:
    """Whole sentences from the start, and at least one."""
    ends = [end for _, end in sentence_spans(line.text)]
    fitting = [end for end in ends if word_count(line.text[:end]) <= words] or ends[:1]
    return replace(line, text=line.text[: fitting[-1]].removesuffix(ELLIPSIS.rstrip())) if fitting else line
