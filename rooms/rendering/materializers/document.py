"""What a materializer is given: a finished document, free of any file format."""

from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Literal

from loomworks.language.dates import long_date

Kind = Literal["heading", "paragraph", "item", "table", "code", "quote", "gap"]

Links = tuple[tuple[str, str], ...]  # Each label in the notes beneath a block, with its address.

PAPER_MILLIMETRES = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}

INTERNAL = "Internal"
INTERNAL_CAUTION = "Internal: this holds notes that are not for readers outside the team."

# A reader needs a table of contents only when there is too much to take in at a glance.
CONTENTS_FROM_HEADINGS = 4
CONTENTS_FROM_CHARACTERS = 12_000
SHORT_CHARACTERS = 4200
CONTENTS_MOST_LINES = {3: 30, 2: 70}  # by the deepest level listed


@dataclass(frozen=True, slots=True)
class Row:
    cells: tuple[str, ...]
    notes: tuple[int, ...] = ()
    author: str = ""
    links: Links = ()


@dataclass(frozen=True, slots=True)
class Block:
    """Plain text, never markup. `notes` are the display numbers of the notes that it rests on."""

    kind: Kind
    text: str = ""
    notes: tuple[int, ...] = ()
    level: int = 1
    ordered: bool = False
    depth: int = 0
    columns: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    author: str = ""  # set when a person wrote or edited the block in review
    links: Links = ()


@dataclass(frozen=True, slots=True)
class Milestone:
    day: date
    shown: str
    label: str
    is_decision: bool


@dataclass(frozen=True, slots=True)
class CitedNote:
    number: int
    source: str
    place: str
    added_by: str
    confirmed_by: str
    confirmed_on: str
    text: str = ""
    mailed_by: str = ""


@dataclass(frozen=True, slots=True)
class Lineage:
    project: str
    snapshot: str
    draft: str
    confirmed_by: str
    confirmed_at: datetime

    def facts(self) -> list[tuple[str, str]]:
        moment = self.confirmed_at
        confirmed = f"by {self.confirmed_by} on {long_date(moment)} at {moment:%H:%M %Z}"
        return [
            ("Project", self.project),
            ("Snapshot", self.snapshot),
            ("Draft", self.draft),
            ("Confirmed", confirmed if self.confirmed_by else "Not yet. This is a preview."),
        ]


@dataclass(frozen=True, slots=True)
class Document:
    title: str
    subtitle: str
    date: str
    lineage: Lineage
    blocks: tuple[Block, ...]
    cited: tuple[CitedNote, ...] = ()
    team: str = ""
    logo: bytes = b""  # PNG
    paper: str = "a4"
    internal_notes: int = 0
    internal_left_out: int = 0
    milestones: tuple[Milestone, ...] = ()  # Drawn at its head, in order.

    @property
    def caution(self) -> str:
        """Stands under the title."""
        return INTERNAL_CAUTION if self.internal_notes else ""

    @property
    def running_title(self) -> list[str]:
        """The parts of every page's footer."""
        return [part for part in (INTERNAL if self.internal_notes else "", self.team, self.title) if part]

    @property
    def length(self) -> int:
        return sum(len(b.text) + sum(len(cell) for row in b.rows for cell in row.cells) for b in self.blocks)

    @property
    def is_short(self) -> bool:
        """About a page. It is set a little tighter, so that its last lines do not start another."""
        return self.length < SHORT_CHARACTERS

    @property
    def is_tabular(self) -> bool:
        """Mostly tables, which need the page's width more than a short line."""
        return 2 * sum(len(block.text) for block in self.blocks) < self.length

    def without_citations(self) -> "Document":
        """The reader's copy: the same words and lineage, with no note numbers and no source notes."""
        blocks = tuple(
            replace(block, notes=(), author="", rows=tuple(Row(row.cells, links=row.links) for row in block.rows))
            for block in self.blocks
        )
        return replace(self, blocks=blocks, cited=())

    def contents(self) -> list[tuple[int, Block]]:
        """The headings for the table of contents, each with its index among the blocks."""
        headings = [(at, block) for at, block in enumerate(self.blocks) if block.kind == "heading"]
        if len(headings) < CONTENTS_FROM_HEADINGS or self.length < CONTENTS_FROM_CHARACTERS * (1 + 2 * self.is_tabular):
            return []
        for deepest, most in CONTENTS_MOST_LINES.items():
            if len(listed := [(at, block) for at, block in headings if block.level <= deepest]) <= most:
                return listed
        return [(at, block) for at, block in headings if block.level == 1]


@dataclass(frozen=True, slots=True)
class Materialized:
    content: bytes
    missing_characters: str = ""  # those that no installed font can draw


class MaterializerError(Exception):
    """The file could not be made. The message is for the person who asked for it."""
