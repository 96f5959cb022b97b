"""What every reader gives back: a flat run of blocks in reading order."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from rooms.memory.uploads.readers import limits, marks

# A "table" is turned into rows and paragraphs, and an "attachment" into its own blocks, before notes are made.
# An "end" closes the headings of its level and below.
Kind = Literal["heading", "end", "paragraph", "item", "row", "code", "quote", "table", "attachment"]
Setting = Literal["document", "sheet", "export"]

# The ranks of headings that a file does not rank itself. A file's own lie above these; lower is higher.
DATE_RANK, BOLD_RANK, LABEL_RANK, BULLET_RANK, TABLE_RANK = 2_900, 3_000, 3_100, 3_200, 4_000


class UnreadableFile(Exception):
    """The message names the cause, in words meant for whoever uploaded the file."""


@dataclass(slots=True, eq=False)
class Cell:
    text: str = ""
    marked: bool = False  # As a header, or in bold.
    blocks: Sequence["Block"] = ()  # In a document, a cell can hold anything.
    shade: str = ""  # Its background, in any notation.


class Row(NamedTuple):
    """A merged cell stands, as one object, in every place that it covers."""

    locator: str
    cells: list[Cell]

    @property
    def filled(self) -> list[Cell]:
        return list(dict.fromkeys(cell for cell in self.cells if cell.text))


@dataclass(slots=True)
class Block:
    kind: Kind
    text: str = ""
    level: int = 0  # A heading's rank, or an item's depth from 0.
    number: str = ""  # An item's own, as printed: "3.", "(b)", "2.1".
    bold: bool = False
    speaker: str = ""
    locator: str = ""
    cells: Sequence[tuple[str, str]] = ()  # A row's names and values.
    rows: Sequence[Row] = ()
    setting: Setting = "document"  # A sheet can hold several tables; an export starts with its columns' names.
    data: bytes = b""


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    heading: list[str]
    locator: str
    layout: dict[str, Any]
    normative_force: str


@dataclass(frozen=True)
class Grid:
    """A table as the file lays it out, with no guess at its header."""

    title: str
    rows: list[list[str]]
    first_row: int = 1


@dataclass
class Source:
    """A file being read, and all that its reader has to say besides the blocks."""

    name: str
    data: bytes
    on_progress: Callable[[int, int], None] = lambda done, total: None
    warnings: list[str] = field(default_factory=list)
    interrupted: bool = False  # The caller's own callback raised, which is no fault of the file.
    decoded: str | None = None
    links: set[tuple[str, str]] = field(default_factory=set)
    plain: list[tuple[str, str]] = field(default_factory=list)  # Each place and its words, read with no structure.
    left_out: list[str] = field(default_factory=list)  # By a rule that docs/files.md states, or with a warning.

    def report_progress(self, done: int, total: int) -> None:
        self.interrupted = True
        self.on_progress(done, total)
        self.interrupted = False

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def warn_once(self, message: str, place: str) -> None:
        """Of something that a long file may have many times."""
        if not any(warning.startswith(message) for warning in self.warnings):
            self.warn(f"{message} The first is {place}.")

    def written(self, runs: Iterable[marks.Run]) -> str:
        return marks.written(runs, self.links)

    def paragraph(self, runs: Sequence[marks.Run]) -> Block:
        return Block("paragraph", self.written(runs).strip(), bold=marks.is_bold(runs))


def check_nesting(depth: int) -> None:
    if depth > limits.NESTING:
        raise UnreadableFile(f"It is nested more than {limits.NESTING} levels deep.")


def check_size(*, rows: int, columns: int) -> None:
    if rows > limits.ROWS:
        raise UnreadableFile(f"It has more than {limits.ROWS:,} rows. Split it into smaller files.")
    if columns > limits.COLUMNS:
        raise UnreadableFile(f"It has more than {limits.COLUMNS} columns.")


def listed(names: Sequence[object], most: int = 10) -> str:
    return ", ".join(map(str, names[:most])) + (f" and {len(names) - most:,} more" if len(names) > most else "")
