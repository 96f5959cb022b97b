"""A file that records one decision states it over a whole section, and gives its grounds in another."""

import math
import re
from collections import defaultdict
from dataclasses import replace
from uuid import UUID

from rooms.manifestation.organising.material import Note
from rooms.manifestation.organising.words import stems
from rooms.memory.readings.reader.labels import bare, is_label, kinds_named, weighs
from rooms.memory.readings.vocabulary import Kind
from rooms.shaping.composing.excerpts import SAMPLE, as_text, main_part, opening_parts, parts_of
from rooms.shaping.composing.parts import Line, Material
from rooms.shaping.composing.passages import word_count
from rooms.shaping.composing.statements import LEANS_BACK, passages, tidy

GROUNDS = re.compile(r"context|background|problem|motivation|rationale|drivers", re.I)
NEED = re.compile(r"\b(?:needs?|want|because|so|problem)\b", re.I)
BRIEFLY = 100  # In words. With room for no more, a record is told by its main part.
LONGEST_GROUNDS = 55


class DecisionRecords:
    def __init__(self, material: Material, notes: list[Note]) -> None:
        self.material = material
        files: dict[UUID, list[Note]] = defaultdict(list)
        for note in notes:
            if note.source_id and note.heading:
                files[note.source_id].append(note)
        self.files = {
            source: sorted(own, key=lambda note: note.place) for source, own in files.items() if self._is_one(own)
        }

    def _deciding(self, notes: list[Note]) -> list[Note]:
        return [note for note in notes for each in self.material.reading(note).entries if each.kind == Kind.DECISION]

    def _is_one(self, notes: list[Note]) -> bool:
        """Minutes may have a background too, but they have no status."""
        deciding = self._deciding(notes)
        if not (deciding and all(map(_states_it, deciding))) or len({note.heading[0] for note in deciding}) > 1:
            return False
        has_status = any(bare(note.heading[-1]).lower() == "status" or "Status: " in note.text for note in notes[:20])
        return (len(deciding) == 1 or has_status) and any(weighs(each) for note in notes for each in note.heading)

    def as_wholes(self, lines: list[Line], words: int) -> list[Line]:
        """One line for each record. Any other decision, or an internal one, stays as it is."""
        found, told = [], set()
        for line in sorted(lines, key=lambda line: line.notes[0].place):
            first = line.notes[0]
            if first.source_id not in self.files or (first.internal and not self._is_internal(first.source_id)):
                found.append(line)
            elif first.source_id not in told:
                told.add(first.source_id)
                found.append(self._in_full(line, self.files[first.source_id], words))
        return found

    def _is_internal(self, source_id: UUID) -> bool:
        return all(note.internal for note in self.files[source_id])

    def _in_full(self, line: Line, notes: list[Note], words: int) -> Line:
        first = line.notes[0]
        # A public line never rests on an internal note.
        own = [note for note in notes if first.internal or not note.internal]
        own = [note for note in own if not self.material.reading(note).boilerplate]
        title, parts = bare(first.heading[0]), parts_of([note for note in own if _states_it(note)] or [first])
        deciding = self._deciding(own)
        shown = opening_parts(parts, deciding, words) if words > BRIEFLY else [main_part(parts, deciding, title)]
        text, used = as_text(shown, words if words <= BRIEFLY else None)
        line = replace(
            line,
            subject=line.subject if is_label(title) else title,
            text=text,
            notes=(first, *(note for note in used if note is not first)),
            excerpt=tuple(note for part in shown for note in part),
        )
        grounds = [note for note in own if any(GROUNDS.search(each) and weighs(each) for each in note.heading)]
        if (
            line.remarks
            or (words <= BRIEFLY and SAMPLE not in text)
            or not (why := _grounds(grounds, set(stems(f"{title} {text}"))))
        ):
            return line
        return replace(line, remarks=(f"Context: {why.text}",), context=(*line.context, *why.notes))


def _states_it(note: Note) -> bool:
    return any(Kind.DECISION in kinds_named(each) or bare(each).lower() == "proposal" for each in note.heading)


def _grounds(notes: list[Note], decision: set[str]) -> Line | None:
    """The paragraph that shares most with the decision, above all if it says what was needed."""
    found = []
    for note in notes:
        if note.form != "paragraph" or note.text.endswith(":"):
            continue
        parts = [part.text for part in passages(Line(tidy(note.text), (note,)))]
        while len(parts) > 1 and word_count(" ".join(parts)) > LONGEST_GROUNDS:
            parts.pop()
        if word_count(text := " ".join(parts)) > 7 and not LEANS_BACK.match(text):
            found.append(Line(text, (note,)))

    def weight(line: Line) -> float:
        return len(line.stems & decision) / math.sqrt(len(line.stems) + 1) + bool(NEED.search(line.text))

    return max(reversed(found), key=weight, default=None)
