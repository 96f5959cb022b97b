"""Name each value in a table by its column."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.blocks import Block, UnreadableFile

FIGURE = re.compile(r"[-+(]?[$€£¥]?\s?\d[\d\s.,:/'-]*[%)€]?|\S+@\S+\.\w+")
PERIOD = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d){0,2}")


class Row(NamedTuple):
    locator: str
    cells: Sequence[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell.strip()]


def check_size(*, rows: int, columns: int) -> None:
    if rows > limits.ROWS:
        raise UnreadableFile(f"It has more than {limits.ROWS:,} rows. Split it into smaller files.")
    if columns > limits.COLUMNS:
        raise UnreadableFile(f"It has more than {limits.COLUMNS} columns.")


def table_blocks(rows: list[Row], *, has_header: bool | None = None) -> Iterator[Block]:
    """A table inside a document. `has_header` is None where the format does not say."""
    rows = [row for row in rows if row.filled]
    check_size(rows=len(rows), columns=max((len(row.cells) for row in rows), default=0))
    while rows and len(set(rows[0].filled)) == 1 and not (has_header and len(rows[0].filled) == 1):
        yield Block("paragraph", rows[0].filled[0], locator=rows[0].locator)
        rows, has_header = rows[1:], has_header or None
    if not rows:
        return
    labelled = all(len(row.cells) == 2 for row in rows) and _is_form(rows[0], has_header)
    if labelled:
        for row in rows:
            yield Block("paragraph", ": ".join(cell.strip().rstrip(":") for cell in row.filled), locator=row.locator)
    elif not has_header and is_data(rows[0], rows[1:]):
        for row in rows:
            yield Block("paragraph", "; ".join(row.filled), locator=row.locator)
    else:
        yield from named_rows(rows[0], rows[1:])


def named_rows(header: Row, body: list[Row]) -> Iterator[Block]:
    names = [cell.strip() for cell in header.cells]
    body = [row for row in body if row.filled != header.filled]  # Exports repeat the header on each page.
    if not body:
        yield Block("paragraph", "; ".join(header.filled), locator=header.locator)
    for row in body:
        cells = [
            (names[index] if index < len(names) and names[index] else f"Column {index + 1}", value)
            for index, value in enumerate(row.cells)
        ]
        yield Block("row", cells=cells, locator=row.locator)


def _is_form(first: Row, has_header: bool | None) -> bool:
    """Whether two columns are labels and their values, with no header."""
    label, value = first.cells
    return label.endswith(":") or (len(value) > 50 if has_header is None else not has_header)


def is_data(first: Row, body: list[Row]) -> bool:
    """Column names are words, or years and dates that stand over other kinds of figure."""
    figures = [index for index, cell in enumerate(first.cells) if FIGURE.fullmatch(cell.strip())]
    for index in figures:
        below = [row.cells[index].strip() for row in body[:20] if index < len(row.cells) and row.cells[index].strip()]
        if PERIOD.fullmatch(first.cells[index].strip()):
            if below and all(map(PERIOD.fullmatch, below)):
                return True
        elif below and all(map(FIGURE.fullmatch, below)):
            return True
    return False
