"""Lay a table's cells out in rows and columns, for the readers of documents and of sheets."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rooms.memory.uploads.readers import limits, wording
from rooms.memory.uploads.readers.blocks import Block, Cell, Row, Source, UnreadableFile, check_size, listed
from rooms.memory.uploads.readers.marks import Run

EMPTY = Cell()


class Span(NamedTuple):
    cell: Cell
    across: int = 1
    down: int = 1


def cell_of(blocks: Iterable[Block], *, header: bool = False, shade: str = "") -> Cell:
    held = [block for block in blocks if block.text.strip() or block.kind == "table"]
    words = [block for block in held if block.kind != "table"]
    text = wording.in_one_line([f"{block.number} {block.text}" for block in words])
    return Cell(text, header or (bool(words) and all(block.bold for block in words)), held, shade)


def table_of(rows: Iterable[Sequence[Span]], locator: str = "") -> Block:
    """From rows that leave out the places which a merged cell covers, as HTML's do."""
    carried: dict[int, tuple[int, Cell]] = {}  # By column: the last row that a tall cell reaches.
    laid_out = []
    for number, row in enumerate(rows):
        cells = {column: cell for column, (until, cell) in carried.items() if until >= number}
        column = 0
        for span in row:
            for _ in range(min(span.across, limits.COLUMNS)):
                while column in cells:
                    column += 1
                cells[column] = span.cell
                carried[column] = (number + span.down - 1, span.cell)
            check_size(rows=number, columns=column)
        laid_out.append(Row(locator, [cells.get(column, EMPTY) for column in range(max(cells, default=-1) + 1)]))
    return Block("table", rows=laid_out, locator=locator)


class Sheet:
    """One sheet of a workbook as it is filled in. Rows and columns count from 0."""

    def __init__(self, title: str, source: Source, rows_before: int = 0) -> None:
        self.title, self.source, self.rows_before = title, source, rows_before
        self.cells: dict[int, dict[int, Cell]] = {}
        self.count = 0
        self.merged: list[tuple[int, int, int, int]] = []  # Top, left, bottom and right, all inside it.
        self.hidden_rows: set[int] = set()
        self.hidden_columns: set[int] = set()
        self.uncalculated: list[str] = []

    def put(self, row: int, column: int, text: str, *, bold: bool = False, shade: str = "") -> None:
        """Adds to what is there, as a comment does."""
        if text := wording.tidy(text):
            cells = self.cells.setdefault(row, {})
            check_size(rows=self.rows_before + len(self.cells) - 1, columns=column + 1)
            if column in cells:
                cells[column].text += f" {text}"
            else:
                cells[column] = Cell(text, bold, shade=shade)
                self.count += 1
            if self.count > limits.CELLS:
                raise UnreadableFile(f"A sheet has more than {limits.CELLS:,} cells. Split it into smaller files.")

    def link(self, row: int, column: int, address: str) -> None:
        if cell := self.cells.get(row, {}).get(column):
            cell.text = self.source.written([Run(cell.text, link=address)])

    def table(self) -> Block:
        self._spread_merged()
        self._warn()
        used = {column for cells in self.cells.values() for column in cells}
        columns = [column for column in range(max(used, default=-1) + 1) if column not in self.hidden_columns]
        rows: list[Row] = []
        previous = None
        for number in sorted(self.cells):
            if previous is not None:  # A gap stays a gap, but a vast one need not be as vast.
                gap = range(previous + 1, min(number, previous + 50))
                rows += [Row(f"row {each + 1}", []) for each in gap if each not in self.hidden_rows]
            previous = number
            if number not in self.hidden_rows:
                rows.append(Row(f"row {number + 1}", [self.cells[number].get(column, EMPTY) for column in columns]))
                self.source.plain.append((rows[-1].locator, " ".join(cell.text for cell in rows[-1].filled)))
        return Block("table", self.title, rows=rows, setting="sheet")

    def _spread_merged(self) -> None:
        last = max(self.cells, default=0)
        widest = max((max(cells) for cells in self.cells.values()), default=0)
        for top, left, bottom, right in self.merged:
            if cell := self.cells.get(top, {}).get(left):
                for row in range(top, min(bottom, last) + 1):
                    if row in self.cells:
                        self.cells[row] |= dict.fromkeys(range(left, min(right, widest) + 1), cell)

    def _warn(self) -> None:
        rows = sorted(row + 1 for row in self.hidden_rows & self.cells.keys())
        columns = sorted({column for cells in self.cells.values() for column in self.hidden_columns & cells.keys()})
        if rows:
            self.source.warn(f"Hidden rows of “{self.title}” were left out: {listed(rows)}.")
        if columns:
            letters = [column_name(column) for column in columns]
            self.source.warn(f"Hidden columns of “{self.title}” were left out: {listed(letters)}.")
        if self.uncalculated:
            self.source.warn(
                f"Formulas with no saved result were left out of “{self.title}”: {listed(self.uncalculated)}. "
                "Open the workbook and save it again to include them."
            )


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column > 25 else "") + chr(ord("A") + column % 26)
