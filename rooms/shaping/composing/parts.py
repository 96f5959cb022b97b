"""What a draft is made of. A composer plans sections of lines; each section then presents its lines as blocks."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import date
from typing import Any
from uuid import UUID

from loomworks.language.dates import long_date
from loomworks.language.periods import calendar_period
from rooms.manifestation.organising.material import Group, Note
from rooms.manifestation.organising.words import stems
from rooms.memory.readings.reader.notes import Day, Span
from rooms.shaping.composing.readings import UNREAD, Entry, Reading, Readings


@dataclass
class Line:
    """One statement and the notes that it rests on."""

    text: str
    notes: tuple[Note, ...]
    topic: str = ""
    by_model: bool = False
    when: Day | None = None
    subject: str = ""
    entry: Entry | None = None
    # Said after it, each with its label: why, and what later changed it.
    remarks: tuple[str, ...] = ()
    # The notes that lend it a subject, an owner or a remark. They are cited too.
    context: tuple[Note, ...] = ()
    overtaken_by: "Line | None" = None  # A later verdict on a decision's subject.
    excerpt: tuple[Note, ...] = ()  # Of a decision record, for a page with room to set its lists and code.

    @property
    def day(self) -> date | None:
        return self.when.first if self.when else None

    @property
    def stems(self) -> frozenset[str]:
        note = self.notes[0]
        return note.stems if self.text in (note.text, note.undated) else frozenset(stems(self.text))

    @property
    def shown_date(self) -> str:
        return str(self.when or "")


@dataclass
class Piece:
    """A block before it is stored. A table is a run of rows with the same columns."""

    kind: str
    text: str
    version_ids: tuple[UUID, ...] = ()
    level: int = 0
    ordered: bool = False
    columns: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    origin: str = "notes"
    author_id: Any = None
    removed: bool = False
    moved: bool = False
    key: str = ""
    # Filled when blocks are read back: it pairs a block with itself after its note was revised.
    note_ids: tuple[UUID, ...] = ()

    def __post_init__(self) -> None:
        # The key survives a person's edit, which is how the edit finds its block in a later draft.
        if not self.key:
            identity = f"{self.kind}|{self.text}|{sorted(map(str, self.version_ids))}"
            self.key = hashlib.sha256(identity.encode()).hexdigest()[:24]


Present = Callable[[list[Line]], list[Piece]]


@dataclass
class Section:
    title: str
    lines: list[Line]
    present: Present
    level: int = 1
    # What belongs here, in words that serve both the model and the gap: "decisions that were taken".
    holds: str = ""
    # Left out when empty, where any other section would be a named gap.
    optional: bool = False
    # Whatever the model's prose leaves out is kept in the notes' own words.
    complete: bool = False
    opening: str = ""
    closing: str = ""


@dataclass
class Period:
    """The days that people asked for. Either end may be open."""

    since: date | None = None
    until: date | None = None

    def __bool__(self) -> bool:
        return bool(self.since or self.until)

    def __str__(self) -> str:
        if self.since and self.since == self.until:
            return f"on {long_date(self.since)}"
        if self.since and self.until:
            return f"from {long_date(self.since)} to {long_date(self.until)}"
        return (
            f"since {long_date(self.since)}" if self.since else f"up to {long_date(self.until)}" if self.until else ""
        )

    @property
    def label(self) -> str:
        """For a title: "2024", "March 2024" or "1 October to 31 December 2024"."""
        if not (self.since and self.until):
            return str(self)
        first, last = long_date(self.since), long_date(self.until)
        for unit, name in (("day", last), ("month", last.partition(" ")[2]), ("year", str(self.until.year))):
            if calendar_period(unit, self.since) == (self.since, self.until):
                return name
        return f"{first.removesuffix(f' {self.until.year}')} to {last}"

    def holds(self, day: Day | None) -> bool:
        """A note known only by its month is in any period that touches the month."""
        if day is None:
            return not self
        return (self.since or date.min) <= day.last and day.first <= (self.until or date.max)


@dataclass
class News:
    """What a status report's reader has not been told."""

    since: date | None
    new: set[UUID]
    revised: set[UUID] = field(default_factory=set)
    # Where each withdrawn note stood in an earlier report. Its words must not reach a new document.
    withdrawn: list[str] = field(default_factory=list)


@dataclass
class Focus:
    """What a note says of the document's subject, and how squarely, from 0 to 1."""

    spans: list[Span]
    strength: float = 1.0


@dataclass
class Material:
    groups: list[Group]
    # Above 1 for a longer document and below 1 for a shorter one.
    length: float = 1.0
    terse: bool = False  # An entry is given in fewer of its note's sentences.
    sections: list[dict[str, Any]] = field(default_factory=list)
    readings: Readings = field(default_factory=dict)
    today: date = date.max  # The day on which it speaks: the period's last, or that of the snapshot.
    about: str = ""
    focus: dict[UUID, Focus] = field(default_factory=dict)
    period: Period = field(default_factory=Period)
    # On the subject, but outside the period.
    beyond: list[Note] = field(default_factory=list)
    news: News | None = None
    # Composers add the notes that they had no room for, likeliest first.
    passed_over: list[Note] = field(default_factory=list)

    @property
    def notes(self) -> list[Note]:
        return [note for group in self.groups for note in group.notes]

    def reading(self, note: Note) -> Reading:
        return self.readings.get(note.id, UNREAD)

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.length))

    def pass_over(self, lines: Iterable[Line]) -> None:
        self.passed_over += [note for line in lines for note in line.notes]


def piece_of(kind: str, text: str, line: Line, **details: Any) -> Piece:
    versions = tuple(note.version_id for note in dict.fromkeys((*line.notes, *line.context)))
    return Piece(kind, text, versions, origin="model" if line.by_model else "notes", **details)


def row_of(columns: tuple[str, ...], cells: tuple[str, ...], line: Line) -> Piece:
    return piece_of("row", row_text(columns, cells), line, columns=columns, cells=cells)


def row_text(columns: tuple[str, ...], cells: tuple[str, ...]) -> str:
    return "; ".join(f"{name}: {cell}" for name, cell in zip(columns, cells, strict=True) if cell)


def assemble(sections: list[Section]) -> list[Piece]:
    pieces: list[Piece] = []
    for section in sections:
        empty = not (section.lines or section.opening)
        if empty and section.optional:
            continue
        if section.title:
            pieces.append(Piece("heading", section.title, level=section.level, origin="system"))
        if section.opening:
            pieces.append(Piece("paragraph", section.opening, origin="system"))
        pieces += section.present(section.lines)
        if empty and section.holds:
            pieces.append(Piece("gap", f"No saved note covers {section.holds}.", origin="system"))
        if section.closing:
            pieces.append(Piece("paragraph", section.closing, origin="system"))
    return with_distinct_keys(pieces)


def with_distinct_keys(pieces: list[Piece]) -> list[Piece]:
    seen: dict[str, int] = {}
    for piece in pieces:
        seen[piece.key] = count = seen.get(piece.key, 0) + 1
        if count > 1:
            piece.key = f"{piece.key}.{count}"
    return pieces
