"""Has the model write each section's lines, and keeps only those that pass the check that answers pass."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from pydantic import BaseModel

from rooms.manifestation.organising.keyed import Unusable
from rooms.manifestation.organising.material import Note
from rooms.manifestation.organising.words import counted
from rooms.shaping.composing.parts import Line, Section

PROMPT_CHARACTERS = 40_000
# A section that must carry everything is written out at about its own length, so it needs a smaller piece.
COMPLETE_CHARACTERS = 12_000
MOST_CALLS = 40
FAILURES_BEFORE_GIVING_UP = 2


class Statement(BaseModel):
    text: str
    notes: list[int]
    quotation: str


class WrittenSection(BaseModel):
    section: int
    question: str
    statements: list[Statement]


class Writing(BaseModel):
    sections: list[WrittenSection]


@dataclass
class Commission:
    """One section as it is put to the model."""

    number: int
    section: Section
    notes: list[Note]


Write = Callable[[list[Commission]], Writing]
Check = Callable[[Statement, list[Note]], bool]


@dataclass
class Outcome:
    kept: int = 0
    dropped: int = 0
    unwritten: int = 0
    failure: str = ""

    @property
    def notice(self) -> str:
        parts = [self.failure]
        if self.dropped:
            parts.append(f"Dropped {counted(self.dropped, 'statement')} by the model that the notes did not support.")
        if not self.kept and (self.unwritten or self.dropped):
            parts.append("The draft was arranged without the model, in the notes’ own words.")
        elif self.unwritten:
            parts.append(f"The notes’ own words stand in {counted(self.unwritten, 'section')}.")
        return " ".join(filter(None, parts))


def write_prose(sections: list[Section], write: Write, check: Check) -> Outcome:
    """Replaces the lines of `sections` in place. Wherever the model fails, the keyless lines stand."""
    outcome = Outcome()
    topics = {note.id: line.topic for section in sections for line in section.lines for note in line.notes}
    failures = 0
    for calls, batch in enumerate(_batches(sections)):
        written: dict[int, WrittenSection] = {}
        if calls < MOST_CALLS and failures < FAILURES_BEFORE_GIVING_UP:
            try:
                written = {each.section: each for each in write(batch).sections}
                failures = 0
            except Unusable as failure:
                outcome.failure = str(failure)
                failures += 1
        for commission in batch:
            answer = written.get(commission.number)
            offered = answer.statements if answer else []
            by_number = {note.number: note for note in commission.notes}
            lines = []
            for statement in offered:
                cited = [by_number[number] for number in dict.fromkeys(statement.notes) if number in by_number]
                if (
                    cited
                    and len(cited) == len(set(statement.notes))
                    and _is_text(statement.text)
                    and check(statement, cited)
                ):
                    lines.append(Line(statement.text.strip(), tuple(cited), topics.get(cited[0].id, ""), by_model=True))
            outcome.kept += len(lines)
            outcome.dropped += len(offered) - len(lines)
            if answer and lines:
                _adopt(commission.section, lines, answer.question)
            else:
                outcome.unwritten += bool(commission.section.lines)
    return outcome


def _is_text(text: str) -> bool:
    return bool(text.strip()) and "".join(text.split()).isprintable()


def _adopt(section: Section, lines: list[Line], question: str) -> None:
    if section.complete:
        covered = {note.id for line in lines for note in line.notes}
        place = {note.id: index for index, line in enumerate(section.lines) for note in line.notes}
        left = [line for line in section.lines if not all(note.id in covered for note in line.notes)]
        if left:
            lines = sorted(lines + left, key=lambda line: place.get(line.notes[0].id, len(place)))
    section.lines = lines
    if section.title.endswith("?") and _asks_nothing_new(question.strip(), lines):
        section.title = question.strip()


def _asks_nothing_new(question: str, lines: list[Line]) -> bool:
    """A reworded question may bring in no number or name of its own."""
    known = " ".join(" ".join((note.text, *note.heading)) for line in lines for note in line.notes).casefold()
    particulars = re.findall(r"\d+|(?<= )[A-Z]\w+", question)
    return (
        question.endswith("?")
        and len(question) <= 200
        and question.isprintable()
        and all(word.casefold() in known for word in particulars)
    )


def _offered(section: Section) -> list[Note]:
    """The keyless lines' notes first, then as many more of the pool as fit. Tables and code stay as they are."""
    own = [note for line in section.lines for note in line.notes]
    room = COMPLETE_CHARACTERS if section.complete and section.pool is None else PROMPT_CHARACTERS
    offered = []
    for note in dict.fromkeys([*own, *(section.pool or ())]):
        if len(note.text) <= room and not (section.complete and note.form in ("row", "code")):
            offered.append(note)
            room -= len(note.text)
    return offered


def _batches(sections: list[Section]) -> Iterator[list[Commission]]:
    batch: list[Commission] = []
    shown: set[Note] = set()
    for number, section in enumerate(sections, 1):
        if not (notes := _offered(section)):
            continue
        room = COMPLETE_CHARACTERS if section.pool is None else 1.5 * PROMPT_CHARACTERS
        if batch and not shown.issuperset(notes) and sum(len(note.text) for note in shown.union(notes)) > room:
            yield batch
            batch, shown = [], set()
        batch.append(Commission(number, section, notes))
        shown.update(notes)
    if batch:
        yield batch
