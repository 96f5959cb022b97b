"""What a draft is made of. A composer plans sections of lines; each section then presents its lines as blocks."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any
from uuid import UUID

from rooms.manifestation.organising.material import Group, Note
from rooms.manifestation.organising.words import stems


@dataclass
class Line:
    """One statement and the notes that it rests on."""

    text: str
    notes: tuple[Note, ...]
    topic: str = ""
    by_model: bool = False

    @property
    def day(self) -> date | None:
        return self.notes[0].stamp.day if self.notes[0].stamp else None

    @property
    def stems(self) -> frozenset[str]:
        note = self.notes[0]
        return note.stems if self.text in (note.text, note.undated) else frozenset(stems(self.text))

    @property
    def shown_date(self) -> str:
        return self.notes[0].stamp.shown if self.notes[0].stamp else ""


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
    # The notes that the model may draw on; by default, those of the lines.
    pool: list[Note] | None = None
    # Whatever the model's prose leaves out is kept in the notes' own words.
    complete: bool = False
    opening: str = ""
    closing: str = ""


@dataclass
class Period:
    """What a status report covers."""

    since: date | None
    until: date
    new: set[UUID]
    revised: set[UUID] = field(default_factory=set)
    withdrawn: list[int] = field(default_factory=list)


@dataclass
class Material:
    groups: list[Group]
    # Above 1 for a longer document and below 1 for a shorter one.
    length: float = 1.0
    period: Period | None = None
    sections: list[dict[str, Any]] = field(default_factory=list)

    @property
    def notes(self) -> list[Note]:
        return [note for group in self.groups for note in group.notes]

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.length))


def piece_of(kind: str, text: str, line: Line, **details: Any) -> Piece:
    versions = tuple(note.version_id for note in line.notes)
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
