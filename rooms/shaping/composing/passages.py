"""A span of a note, with the words around it that it needs in order to be understood alone."""

import math
import re
from dataclasses import replace

from loomworks.language.identifiers import find_identifiers
from loomworks.language.negation import has_negation
from loomworks.language.sentences import sentence_spans
from loomworks.language.words import plain_words
from rooms.manifestation.organising.material import Note
from rooms.manifestation.organising.words import stems
from rooms.memory.readings.reader.entries import SUPPOSES
from rooms.memory.readings.reader.labels import is_label
from rooms.memory.readings.reader.notes import Span
from rooms.memory.readings.reader.subjects import identifiers_in, topic_in, unlinked
from rooms.memory.readings.reader.wording import cues_in
from rooms.shaping.composing.parts import Line, Material
from rooms.shaping.composing.readings import Reading
from rooms.shaping.composing.statements import LEANS_BACK, tidy

SHORT_NOTE, SHORTER_NOTE = 60, 42  # In words. Cutting one this short saves little, and loses its sense.
LONGEST_OPENING = 45
LONGEST_LEAD_IN = 30
TOO_SHORT, SELF_SUFFICIENT = 7, 24
ELLIPSIS = " […] "
_TITLED = re.compile(r"((?:[^.:;!?\n]|\.(?=\w)){3,160}?)(?::| -{1,2}| [–—])\s+(?=[A-Z])")
_TALK = re.compile(r"\b(?:discussed|discussion|topics(?: covered)?(?: included)?)$", re.I)
_ASIDE = re.compile(r"(?:^|(?<=[.!?]) )\([^()]*(?:\.\)|\)\.)")  # A whole sentence in brackets.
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
    title, start = _title_of(note, reading, spans) if not subject and not start else ("", start)
    subject = subject or title
    whole_up_to = (SHORTER_NOTE if material.terse and reading.entries else SHORT_NOTE) if alone else 0
    text = tidy(_BOX.sub("", _words(note, start, spans, subject, whole_up_to)))
    if note.stamp and reading.day and reading.day.first == note.stamp.day and text.startswith(tidy(note.body)[:40]):
        text = tidy(text.replace(tidy(note.body), note.stamp.rest))
    # A sentence that decides something about a named subject does not need the words above it.
    is_whole = reading.entries and subject and names(text, subject) and not LEANS_BACK.match(text)
    text = text if is_whole else joined(lead_in_of(note, subject, _decides_for_itself(note, reading)), text)
    speaker = note.text[slice(*note.layout["speaker"])] if "speaker" in note.layout else ""
    if speaker and not text.startswith(speaker):  # "I will send it" means nothing without them.
        text = f"{speaker}: {text}"
    lender = reading.subject_from if subject == reading.subject else None
    line = Line(text, (note,), when=reading.day, subject=subject)
    return replace(line, context=(lender,)) if lender else line


def _title_of(note: Note, reading: Reading, spans: list[Span]) -> tuple[str, int]:
    """An item of minutes may open with a title, as in "Roof: It was agreed…". Also gives where the rest begins."""
    if (
        not (note.source_id and reading.stated_day)
        or note.form not in ("item", "paragraph")
        or "speaker" in note.layout
    ):
        return "", 0
    title, start = "", 0
    while not title and (match := _TITLED.match(unlinked(note.text), start)):
        words = tidy(note.text[start : match.end(1)])
        title = "" if any(each.owner and each.owner in words for each in reading.entries) else topic_in(words)
        is_a_bare_label = is_label(words) and word_count(words) == 1  # "Closed issues:" says something.
        if not (title or is_a_bare_label) or cues_in(words) or not any(match.end() < end for _, end in spans):
            return "", start
        start = match.end()
    return title, start


def _decides_for_itself(note: Note, reading: Reading) -> bool:
    """A labelled decision may complete its lead-in, unless that is a whole sentence and it names its own subject."""
    own = [each for each in reading.entries if each.span[0] >= note.layout.get("lead_in", 0)]
    is_apart = tidy(note.lead_in).rstrip(": ").endswith(".") and identifiers_in(note.body)
    return any(is_apart or not each.is_listed for each in own)


def _words(note: Note, start: int, spans: list[Span], subject: str, whole_up_to: int) -> str:
    text = note.text
    if note.form == "row":
        return "; ".join(text[first:last] for first, last in spans)
    all_spans = [(start + first, start + last) for first, last in sentence_spans(text[start:])]
    kept = [at for at, (first, last) in enumerate(all_spans) if any(first < b and a < last for a, b in spans)]
    if not kept or word_count(tidy(text[start:])) <= whole_up_to:
        return text[start:].strip()

    def said() -> str:
        return tidy(text[all_spans[kept[0]][0] : all_spans[kept[-1]][1]])

    if kept[0] and (LEANS_BACK.match(said()) or word_count(said()) < TOO_SHORT):
        kept.insert(0, kept[0] - 1)
    # An item of minutes opens by saying what it is about.
    is_titled = subject and not find_identifiers(subject)
    enough = SELF_SUFFICIENT / 2 if is_titled else math.inf if subject else SELF_SUFFICIENT
    is_clear = (subject and names(said(), subject)) or word_count(said()) > enough
    first = tidy(text[slice(*all_spans[0])])
    is_an_aside = first.startswith("(") or first.count(")") > first.count("(")
    fits = (
        word_count(first) <= LONGEST_OPENING
        and not is_an_aside
        and (whole_up_to or not subject or names(first, subject))
    )
    if kept[0] and fits and (not is_clear or LEANS_BACK.match(said())):
        kept.insert(0, 0)
    words = ""
    for before, at in zip([None, *kept], kept, strict=False):
        words += ("" if before is None else " " if at == before + 1 else ELLIPSIS) + text[slice(*all_spans[at])]
    return words


def lead_in_of(note: Note, subject: str = "", stands_alone: bool = False) -> str:
    """An item often completes the words above it. A label such as "Decisions:" adds nothing."""
    words = tidy(note.lead_in)
    if stands_alone:
        words = _ASIDE.sub(lambda aside: aside[0] if has_negation(aside[0]) else "", words)
    above = [part for part in words.strip(": ").split(": ") if part and not is_label(part)]
    if stands_alone:
        above = [part for part in above if topic_in(part) or _qualifies(part) or _TALK.search(part)]
    if above and _TALK.search(above[0]) and not _qualifies(above[0]):
        # Who met whom need not be said over every item.
        has_its_verb = any(word.endswith("ed") for word in plain_words(note.body)[:4])
        above = above[1:] if any(map(_qualifies, above)) else [] if has_its_verb else ["Discussed", *above[1:]]
    if word_count(" ".join(above)) > LONGEST_LEAD_IN:
        # Its title, if it has one, and the sentence that leads into the list.
        last = above[-1][sentence_spans(above[-1])[-1][0] :]
        above = list(dict.fromkeys(part for part in (above[0], last) if word_count(part) <= LONGEST_LEAD_IN)) or [last]
    lead_in = _BOX.sub("", ": ".join(part for part in above if not part.startswith("…")))
    return "" if subject and set(stems(lead_in)) <= set(stems(subject)) else lead_in


def _qualifies(lead_in: str) -> bool:
    """It names, denies, supposes or decides something, and so changes what its items mean."""
    return bool(identifiers_in(lead_in) or has_negation(lead_in) or SUPPOSES.match(lead_in) or cues_in(lead_in))


def joined(lead_in: str, text: str) -> str:
    if not lead_in or text.startswith(lead_in):
        return text
    return f"{lead_in} {text}" if lead_in.endswith((".", "?", "!")) else f"{lead_in}: {text}"


def shortened(line: Line, words: int) -> Line:
    """Whole sentences from the start, and at least one."""
    ends = [end for _, end in sentence_spans(line.text)]
    fitting = [end for end in ends if word_count(line.text[:end]) <= words] or ends[:1]
    return replace(line, text=line.text[: fitting[-1]].removesuffix(ELLIPSIS.rstrip())) if fitting else line
