"""What a note, or a sentence of it, is about."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from loomworks.language.dates import MONTHS, find_dates, without_dates
from loomworks.language.identifiers import Identifier, find_identifiers
from loomworks.language.words import content_terms, plain_words, without_links
from rooms.memory.readings.reader.days import NOT_A_WORD, OCCASION
from rooms.memory.readings.reader.labels import AGENDA, bare, is_label
from rooms.memory.readings.reader.notes import SUBJECT_LIMIT, Note, Span

LONGEST_TOPIC = 14  # In words.
NOTES_PER_TOPIC = 8
LINK = re.compile(r"https?://\S+")
A_CLAUSE = re.compile(
    r"\b(?:is|are|was|were|will|has|have|had|that|agreed|resolved|decided|discussed|following|topics)\b", re.I
)


def unlinked(text: str) -> str:
    """With spaces in place of addresses, so that positions stay."""
    return re.sub(r"\(https?://[^\s()]+\)|https?://\S+", lambda link: " " * len(link[0]), text)


@lru_cache(maxsize=2_000)
def identifiers_in(text: str) -> list[Identifier]:
    """The sure ones."""
    return [each for each in find_identifiers(unlinked(text)) if each.kind != "label"]


def name_of(identifier: Identifier, text: str) -> str:
    written = text[identifier.start : identifier.end]
    is_one_word = re.fullmatch(r"[A-Za-z-]+-[\d.-]+|[A-Z]+\d\d?", written)  # INV-0042, S3
    return written if identifier.kind != "code" or is_one_word else identifier.key


@lru_cache(maxsize=4_000)
def subject_key(subject: str) -> str:
    """One key for "PEP-0008" and "PEP 8", and one for "The roof" and "Roofs"."""
    found = identifiers_in(subject) or identifiers_in(subject.upper())
    if found and found[0].end - found[0].start == len(subject.strip()):
        return found[0].key
    return " ".join(content_terms(subject))[:SUBJECT_LIMIT]


def subjects_of(notes: Sequence[Note]) -> Iterator[tuple[str, int | None]]:
    """Each note's topic, apart from any identifier, and which note lent it if another did."""
    lender: int | None = None
    for at, note in enumerate(notes):
        if lender is not None and (notes[lender].heading != note.heading or at - lender > NOTES_PER_TOPIC):
            lender = None
        if _titles_what_follows(note, notes[at + 1] if at + 1 < len(notes) else None):
            lender = at
            yield topic_in(note.text), None
        elif own := topic_in(note.lead_in.partition(": ")[0]):
            yield own, None
        elif lender is not None and (note.form != "item" or note.lead_in) and not notes[lender].internal:
            yield topic_in(notes[lender].text), lender
        else:
            lender = None
            yield next(filter(None, map(_heading_topic, reversed(note.heading))), ""), None


def note_subject(note: Note, topic: str) -> str:
    codes = _codes(note.text) if not note.cells else []
    own = [each for each in codes if each.start >= note.start] or codes
    return name_of(own[0], note.text) if own and (not topic or own[0].start < note.start + 120) else topic


def entry_subject(note: Note, span: Span, verb_at: int, topic: str) -> str:
    """The identifier after its verb, or the nearest before: "the PEP" is the one that was last named."""
    codes = [each for each in _codes(note.text) if each.start < span[1]]
    after = [each for each in codes if verb_at <= each.start < verb_at + 70]
    within = [each for each in codes if each.start >= span[0]]
    before = [each for each in codes if each.start < verb_at]
    for chosen in (after[:1], within[:1], before[-1:]):
        if chosen:
            return name_of(chosen[0], note.text)
    return topic


def _codes(text: str) -> list[Identifier]:
    """In mid-sentence, "S3" or "P4" is seldom what a note is about."""
    codes = (each for each in identifiers_in(text) if each.kind == "code")
    return [each for each in codes if each.end - each.start > 2 or not each.start]


def _titles_what_follows(note: Note, following: Note | None) -> bool:
    """A bullet or a numbered line that names an item of business, with the discussion in paragraphs under it."""
    if following is None or following.heading != note.heading or following.form or note.lead_in:
        return False
    if note.heading and AGENDA.fullmatch(bare(note.heading[-1])):
        return False
    is_marked = note.form == "item" or (not note.form and bare(note.text) != note.text.strip(" :."))
    return is_marked and not note.text.endswith(".") and bool(topic_in(note.text))


@lru_cache(maxsize=4_000)
def _heading_topic(heading: str) -> str:
    is_dated = heading.lower() in MONTHS or any(each.readings[0].month for each in find_dates(heading))
    if is_dated and (OCCASION.search(heading) or len(_words_beside_dates(heading)) < 3):
        return ""
    if not any(map(str.isalpha, "".join(content_terms(heading)))):
        return ""
    is_an_occasion = re.search(r"\b(?:meeting notes|meeting)$|\bminutes\b", heading, re.I)
    return "" if is_an_occasion or is_label(heading) else bare(without_links(heading, ""))[:SUBJECT_LIMIT]


def _words_beside_dates(heading: str) -> list[str]:
    return [word for word in plain_words(without_dates(heading).lower()) if not NOT_A_WORD.fullmatch(word)]


def topic_in(text: str) -> str:
    words = bare(re.sub(r" \([^()]{0,80}\)\W*$", "", without_links(text[:400], "")))
    if not 0 < len(words.split()) <= LONGEST_TOPIC or A_CLAUSE.search(words) or words[0] in "☐☒[(…":
        return ""
    return _heading_topic(words)
