"""Chooses and shortens statements for the documents that do not carry everything."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date

from loomworks.language.sentences import sentences
from rooms.manifestation.organising.material import Group, Note, runs
from rooms.manifestation.organising.words import capitalised, stems
from rooms.shaping.composing import cues
from rooms.shaping.composing.parts import Line

LONGEST_INLINE_LIST = 15
ALIKE = 0.45
DAYS_A_PLAN_LASTS = 45
_LINK = re.compile(r" \(https?://[^\s()]+\)")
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
    under_heading = all(note.heading and cues.BOILERPLATE_HEADING.match(note.heading[-1]) for note in group.notes)
    return (is_notice and under_heading) or all(note.fields for note in group.notes)


def is_history(note: Note) -> bool:
    """It is from the part of a document that tells how the document came to be."""
    return any(cues.HISTORY_HEADING.match(heading) for heading in note.heading)


def on_topic(lines: list[Line]) -> list[Line]:
    """Those that use a word of their topic's name, or all of them if none does."""
    named = [line for line in lines if line.stems.intersection(stems(line.topic.rpartition(": ")[2]))]
    return named or lines


def statements(groups: list[Group]) -> list[Line]:
    """Lines that can stand in a list or a table: no date in front, a short list as one sentence, no repeats."""
    lines = []
    for group in groups:
        for run in runs(group.notes):
            if _reads_as_one_sentence(run):
                items = "; ".join(_in_sentence(note.body, run) for note in run)
                lines.append(Line(_LINK.sub("", f"{run[0].lead_in} {items}."), tuple(run), group.label))
            else:
                lines += [Line(_standing(note), (note,), group.label) for note in run if note.form != "code"]
    return without_repeats(lines)


def _standing(note: Note) -> str:
    text = note.body if note.form == "item" and len(sentences(note.body)) > 1 and not note.stamp else note.undated
    return capitalised(_LINK.sub("", text))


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
    if line.notes[0].form == "row" or cues.LEANS_BACK.match(line.text) or line.text.endswith((":", "?")):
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
        if found and cues.LEANS_BACK.match(sentence):
            found[-1] += f" {sentence}"
        else:
            found.append(sentence)
    # In a transcript, "I will send it" means nothing without its speaker.
    speaker, colon, _ = line.text.partition(": ")
    note = line.notes[0]
    if colon and (note.locator.startswith(f"{speaker} at ") or note.text.startswith(f"{speaker} (")):
        found[1:] = [f"{speaker}: {text}" for text in found[1:]]
    return [replace(line, text=text) for text in found]


def matching(lines: list[Line], test: Callable[[str], object]) -> list[Line]:
    """Each line cut down to its passages that pass the test."""
    found = []
    for line in lines:
        if test(line.text) and (own := [part.text for part in passages(line) if test(part.text)]):
            found.append(line if len(own) == len(passages(line)) else replace(line, text=" ".join(own)))
    return found


def excluding(lines: list[Line], *used: list[Line]) -> list[Line]:
    taken = {note.id for each in used for line in each for note in line.notes}
    return [line for line in lines if line.notes[0].id not in taken]


def not_overtaken(some: list[Line], lines: list[Line], days: int = DAYS_A_PLAN_LASTS) -> list[Line]:
    """Without those that are more than `days` older than the latest of all the lines."""
    latest = max((line.day for line in lines if line.day), default=None)
    return [line for line in some if not (latest and line.day and (latest - line.day).days > days)]


def by_date(lines: list[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: line.day or date.max)


class Salience:
    """How well a line speaks for the whole: its words recur across the notes without being in all of them."""

    def __init__(self, notes: list[Note]) -> None:
        counts = Counter(stem for note in notes for stem in note.stems)
        self.weights = {stem: math.log(1 + count) * math.log(1 + len(notes) / count) for stem, count in counts.items()}
        self.counts = counts

    def of(self, line: Line) -> float:
        own = line.stems
        typical = math.fsum(self.weights[stem] for stem in own if self.counts[stem] > 1)
        acts = any(cues.is_recent(cue, line.text) for cue in (cues.DECISION, cues.STEP, cues.PROGRESS))
        concrete = acts or cues.has_figure(line.text)
        weight = 1.4 if concrete else 0.6 if cues.SENTIMENT.search(line.text) else 1
        return typical / (len(own) + 6) * weight * (1.2 if line.notes[0].force == "required" else 1)

    def best(self, lines: list[Line], count: int, besides: Iterable[Line] = ()) -> list[Line]:
        """The most salient lines that do not say the same thing, in their original order."""
        if len(lines) <= count and not besides:
            return lines
        chosen = list(besides)
        already = len(chosen)
        for line in sorted(lines, key=self.of, reverse=True)[: 20 * count]:
            if len(chosen) - already < count and not any(_alike(line, other) for other in chosen):
                chosen.append(line)
        wanted = {id(line) for line in chosen[already:]}
        return [line for line in lines if id(line) in wanted]


def _alike(one: Line, other: Line) -> bool:
    first, second = one.stems, other.stems
    return len(first & second) > ALIKE * max(len(first), len(second), 4)
