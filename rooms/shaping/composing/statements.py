"""Notes as statements that can stand alone in a list or a table."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import date

from loomworks.language.sentences import sentences
from rooms.manifestation.organising.material import Group, Note, runs
from rooms.manifestation.organising.words import capitalised, stems
from rooms.shaping.composing.parts import Line, Material

LONGEST_INLINE_LIST = 15
SUMMARY_HEADING = re.compile(
    r"(?:\d+\.? )?(?:abstract|(?:executive )?summary|overview|introduction|purpose|about)$", re.I
)
NOTICE_HEADING = re.compile(
    r"(?:copyright|licen[cs]e|acknowledge?ments?|references|footnotes|bibliography|(?:table of )?contents)$", re.I
)
HISTORY_HEADING = re.compile(r"(?:\w+ )?history\b|change ?log|revisions$|appendix|annex", re.I)
# A sentence that opens like this leans on the one before it.
LEANS_BACK = re.compile(
    r"\(|(?:However|But|And|Also|So|Then|Instead|Otherwise|Therefore|Thus|In addition|For example|For instance|Per|"
    r"[^.]{0,40}, this means|It(?! (?:was|is) (?:\w+ ){1,3}(?:that|to)\b)|"
    r"The (?:proposal|motion|request) was|It['’]s|They|Their|These|Those|That|He|She|Such|"
    r"This (?:is|can|means|was|will|has|may|must|requires|decision))\b"
)
_LINK = re.compile(r" \((?:https?://[^\s()]+)\)")
_FIELD = re.compile(r"[A-Z][\w -]{0,24}: [^.]*$")


def whole_notes(notes: Iterable[Note], topic: str = "") -> list[Line]:
    """A line for each note, word for word. Notes with the very same text share one line."""
    lines: dict[object, Line] = {}
    for note in notes:
        # Equal rows, items and code are parts of a structure, where a repeat may be meant.
        key = note.id if note.layout else " ".join(note.text.split())
        if key in lines:
            lines[key].notes += (note,)
        else:
            lines[key] = Line(note.text, (note,), topic)
    return list(lines.values())


def is_boilerplate(group: Group) -> bool:
    """A copyright notice and its like, or a document's opening fields ("Author: …; Status: …")."""
    is_notice = len(group.notes) < 3 or not group.label.casefold().startswith("licen")
    under_heading = all(note.heading and NOTICE_HEADING.match(note.heading[-1]) for note in group.notes)
    return (is_notice and under_heading) or all(note.fields for note in group.notes)


def is_history(note: Note) -> bool:
    """It is from the part of a document that tells how the document came to be."""
    return any(HISTORY_HEADING.match(heading) for heading in note.heading)


def on_topic(lines: list[Line]) -> list[Line]:
    """Those that use a word of their topic's name, or all of them if none does."""
    named = [line for line in lines if line.stems.intersection(stems(line.topic.rpartition(": ")[2]))]
    return named or lines


def statements(material: Material, groups: list[Group] | None = None) -> list[Line]:
    """No date in front, a short list as one sentence, no boilerplate and no repeats."""
    lines = []
    for group in material.groups if groups is None else groups:
        for run in runs([note for note in group.notes if not material.reading(note).boilerplate]):
            reading = material.reading(run[0])
            if _reads_as_one_sentence(run):
                items = "; ".join(_in_sentence(note.body, run) for note in run)
                lines.append(Line(tidy(f"{run[0].lead_in} {items}."), tuple(run), group.label, when=reading.stated_day))
            else:
                lines += [_standing(note, material, group.label) for note in run if note.form != "code"]
    if len({line.when for line in lines}) == 1 and not any(line.notes[0].stamp for line in lines):
        lines = [replace(line, when=None) for line in lines]  # It is the document's date, and not each line's.
    return without_repeats(lines)


def tidy(text: str) -> str:
    """On one line, with each link's label and not its address. A materializer links the label again."""
    return capitalised(" ".join(_LINK.sub("", text).split()))


def _standing(note: Note, material: Material, topic: str) -> Line:
    day = material.reading(note).stated_day
    text = note.undated if note.stamp and day and day.first == note.stamp.day else note.text
    if note.form == "item" and len(sentences(note.body)) > 1 and not note.stamp:
        text = note.body
    return Line(tidy(text), (note,), topic, when=day)


def _reads_as_one_sentence(run: list[Note]) -> bool:
    if not (1 < len(run) <= LONGEST_INLINE_LIST and run[0].form == "item" and run[0].lead_in):
        return False
    return all(
        note.lead_in == run[0].lead_in
        and note.force == run[0].force
        and not note.stamp
        and len(sentences(note.body)) == 1
        for note in run
    )


def _in_sentence(item: str, run: list[Note]) -> str:
    item = item.rstrip(".,; ")
    # After "to:" or "can:" the items are verbs, whose capitals came only from being bullets.
    verbs = re.search(r"\b(?:to|can|must|shall|should|may|will):$", run[0].lead_in)
    return item[0].lower() + item[1:] if verbs and item[1:2].islower() else item


def without_repeats(lines: list[Line]) -> list[Line]:
    """Lines that differ only in case, spacing or the final stop become one, resting on all their notes."""
    kept: dict[tuple[str, date | None, str], Line] = {}
    for line in lines:
        key = (" ".join(line.text.casefold().split()).rstrip(".!"), line.day, line.notes[0].force)
        if key in kept:
            kept[key].notes += tuple(note for note in line.notes if note not in kept[key].notes)
        else:
            kept[key] = replace(line)
    return list(kept.values())


def is_prose(line: Line) -> bool:
    """A sentence that makes sense alone, as against a table row, a field or a fragment."""
    if re.match(r"(?:Phase|Step) \d", line.text):
        return False
    if line.notes[0].form == "row" or LEANS_BACK.match(line.text) or line.text.endswith((":", "?")):
        return False
    return not (line.notes[0].source_id and _FIELD.match(line.text)) and (
        len(line.text) > 14 or not line.text.isascii()
    )


def opening(line: Line, words: int) -> Line:
    """As many whole sentences from the start as fit in `words`, and at least one."""
    kept: list[str] = []
    for sentence in sentences(line.text):
        if kept and len(" ".join([*kept, sentence]).split()) > words:
            break
        kept.append(sentence)
    # A cut that leaves only the start of a list's lead-in rests on the first item alone.
    only_lead_in = " ".join(kept) in line.notes[0].lead_in
    return replace(line, text=" ".join(kept), notes=line.notes[:1] if only_lead_in else line.notes)


def passages(line: Line) -> list[Line]:
    """The line's sentences, each joined to the one that it leans on."""
    found: list[str] = []
    for sentence in sentences(line.text):
        if found and LEANS_BACK.match(sentence):
            found[-1] += f" {sentence}"
        else:
            found.append(sentence)
    # In a transcript, "I will send it" means nothing without its speaker.
    speaker, colon, _ = line.text.partition(": ")
    note = line.notes[0]
    if colon and (note.locator.startswith(f"{speaker} at ") or note.text.startswith(f"{speaker} (")):
        found[1:] = [f"{speaker}: {text}" for text in found[1:]]
    return [replace(line, text=text) for text in found]


def excluding(lines: list[Line], *used: list[Line]) -> list[Line]:
    taken = {note.id for each in used for line in each for note in line.notes}
    return [line for line in lines if line.notes[0].id not in taken]


def by_date(lines: list[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: line.day or date.max)
