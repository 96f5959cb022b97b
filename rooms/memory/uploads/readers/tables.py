"""Find the header in a grid of cells, and name each row's values by it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rooms.memory.uploads.readers import limits, wording
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile

FIGURE = re.compile(r"[-+(]?[$€£¥]?\s?\d[\d\s.,:/'-]*[%)€]?|\S+@\S+\.\w+")
PERIOD = re.compile(r"(?:19|20)\d\d(?:[-/]\d\d){0,2}")
UNIT = re.compile(r"[(\[]?(?:[$€£¥%]|USD|EUR|GBP|kg|km|cm|mm|°[CF]|hours|days)[)\]]?")
TITLE_RANK = 20  # Below any heading of a document.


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


def sheet_blocks(grid: Iterable[Row], source: Source) -> Iterator[Block]:
    """A whole sheet, where a title and remarks may stand above the header."""
    rows = [row for row in grid if row.filled]
    if not rows:
        return
    start = _header_index(rows)
    for index, row in enumerate(rows[:start]):
        yield Block("heading", " ".join(row.filled).lstrip("# "), level=TITLE_RANK + index, locator=row.locator)
    header, body = rows[start], rows[start + 1 :]
    if len(header.filled) == 1 and wording.ends_sentence(header.filled[0]):  # A column of sentences has no name.
        yield from (Block("paragraph", "; ".join(row.filled), locator=row.locator) for row in rows[start:])
        return
    if len(body) > 1 and all(UNIT.fullmatch(cell.strip()) for cell in body[0].filled):
        units = zip_longest(header.cells, body.pop(0).cells, fillvalue="")
        header = Row(header.locator, [f"{name} ({unit.strip('()[] ')})" if unit else name for name, unit in units])
    if _is_data(header, body):
        source.warn(f"No column names were found ({header.locator} looks like data), so the columns are numbered.")
        header, body = Row("", []), rows[start:]
    elif long := next((row for row in body if any(map(str.strip, row.cells[len(header.cells) :]))), None):
        source.warn(f"There are more values than column names, first in {long.locator}. Check that they line up.")
    yield from named_rows(header, body)


def table_blocks(rows: list[Row], *, has_header: bool | None = None) -> Iterator[Block]:
    """A table inside a document. `has_header` is None where the format does not say."""
    rows = [row for row in rows if row.filled]
    check_size(rows=len(rows), columns=max((len(row.cells) for row in rows), default=0))
    while rows and len(set(rows[0].filled)) == 1 and not (has_header and len(rows[0].filled) == 1):
        yield Block("paragraph", rows[0].filled[0], locator=rows[0].locator)
        rows, has_header = rows[1:], has_header or None
    if not rows:
        return
    labelled = all(len(row.cells) == 2 for row in rows) and (has_header is False or rows[0].cells[0].endswith(":"))
    if labelled:
        for row in rows:
            yield Block("paragraph", ": ".join(cell.strip().rstrip(":") for cell in row.filled), locator=row.locator)
    elif not has_header and _is_data(rows[0], rows[1:]):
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


def _header_index(rows: list[Row]) -> int:
    """The first row that is about as full as the rows beneath it."""
    widths = [len(row.filled) for row in rows[:60]]
    usual = max(Counter(width for width in widths if width > 1).items(), key=lambda pair: pair[::-1], default=(1, 0))[0]
    for index, width in enumerate(widths[:20]):
        remark = width == 2 < usual and (rows[index].filled[0].strip().endswith(":") or rows[index].cells[0].strip())
        if width >= min(2, usual) and width > usual / 2 and not remark:
            return index
    return 0


def _is_data(first: Row, body: list[Row]) -> bool:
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
