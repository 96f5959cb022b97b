"""Has the model write each section's lines, and keeps only those that pass the check that answers pass."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from pydantic import BaseModel

from loomworks.inference.comparison.statements import check_particulars
from loomworks.language.obligation import force_of
from loomworks.language.sentences import sentences
from loomworks.text import counted
from rooms.manifestation.organising.keyed import Unusable
from rooms.manifestation.organising.material import MAX_LABEL, Note
from rooms.manifestation.organising.vetting import is_supported
from rooms.manifestation.organising.words import stems
from rooms.shaping.composing.parts import Line, Section

PROMPT_CHARACTERS = 40_000
# A section that must carry everything is written out at about its own length, so it needs a smaller piece.
COMPLETE_CHARACTERS = 12_000
LEAST_SHARED_WORDS = 0.6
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
Check = Callable[[list[tuple[Statement, list[Note]]]], list[bool]]


@dataclass
class ProseResult:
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


def write_prose(sections: list[Section], write: Write, check: Check) -> ProseResult:
    """Replaces the lines of `sections` in place. Wherever the model fails, the keyless lines stand."""
    outcome = ProseResult()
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
            lines = list(_checked(offered, commission, check))
            outcome.dropped += len(offered) - len(lines)
            if lines and commission.section.complete:
                lines = _completed(commission.section.lines, lines)
            kept = sum(line.by_model for line in lines)
            outcome.kept += kept
            if answer and kept:
                _adopt(commission.section, lines, answer.question.strip())
            else:
                outcome.unwritten += bool(commission.section.lines)
    return outcome


def _checked(statements: list[Statement], commission: Commission, check: Check) -> Iterator[Line]:
    by_number = {note.number: note for note in commission.notes}
    offered = [
        (statement, [by_number[number] for number in dict.fromkeys(statement.notes)])
        for statement in statements
        if statement.notes and by_number.keys() >= set(statement.notes) and _is_text(statement.text)
    ]
    for (statement, cited), passed in zip(offered, check(offered), strict=True):
        if passed and (line := _in_place_of(commission.section.lines, statement.text.strip(), cited)):
            yield line


def _in_place_of(own: list[Line], text: str, cited: list[Note]) -> Line | None:
    """Day, subject, owner and outcome stay the reading's, so one statement cannot stand for two entries or days."""
    words = set(stems(text))
    nearest = [
        max((line for line in own if note in line.notes), key=lambda line: len(line.stems & words)) for note in cited
    ]
    if len({(line.when, line.entry) for line in nearest}) > 1:
        return None
    return replace(nearest[0], text=text, notes=tuple(cited), by_model=True)


def _is_text(text: str) -> bool:
    return bool(text.strip()) and "".join(text.split()).isprintable()


def _completed(own: list[Line], written: list[Line]) -> list[Line]:
    """Citing a note is not saying it. Where the prose loses part of a line, the line stands in its place."""
    while True:
        said: dict[Note, list[str]] = defaultdict(list)
        for line in written:
            for note in line.notes:
                said[note].append(line.text)
        left = [line for line in own if not _is_conveyed(line, said)]
        standing = {note for line in left for note in line.notes}
        kept = [line for line in written if standing.isdisjoint(line.notes)]
        if len(kept) == len(written):
            break
        written = kept
    if not left:
        return written
    place = {note: index for index, line in enumerate(own) for note in line.notes}
    return sorted(written + left, key=lambda line: place.get(line.notes[0], len(place)))


def _is_conveyed(line: Line, said: dict[Note, list[str]]) -> bool:
    """With every date, number and name, most of its words, and the same must, should or may."""
    if not all(note in said for note in line.notes):
        return False
    prose = " ".join(dict.fromkeys(text for note in line.notes for text in said[note]))
    return (
        len(line.stems.intersection(stems(prose))) >= LEAST_SHARED_WORDS * len(line.stems)
        and check_particulars(text=line.text, evidence=prose) is None
        and _forces(line.text) <= _forces(prose)
    )


def _forces(text: str) -> set[str]:
    return {str(force_of(sentence)) for sentence in sentences(text)} - {"informative"}


def _adopt(section: Section, lines: list[Line], question: str) -> None:
    section.lines = lines
    is_question = question.endswith("?") and len(question) <= MAX_LABEL and question.isprintable()
    if section.title.endswith("?") and is_question and is_supported(question, (n for ln in lines for n in ln.notes)):
        section.title = question


def _offered(section: Section) -> list[Note]:
    """The keyless selection, as far as it fits. Tables and code stay as they are."""
    own = [note for line in section.lines for note in line.notes]
    room = COMPLETE_CHARACTERS if section.complete else PROMPT_CHARACTERS
    offered = []
    for note in dict.fromkeys(own):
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
        room = COMPLETE_CHARACTERS if section.complete else PROMPT_CHARACTERS
        if batch and not shown.issuperset(notes) and sum(len(note.text) for note in shown.union(notes)) > room:
            yield batch
            batch, shown = [], set()
        batch.append(Commission(number, section, notes))
        shown.update(notes)
    if batch:
        yield batch
