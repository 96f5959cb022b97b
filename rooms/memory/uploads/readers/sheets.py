"""Find the tables in a sheet, among titles, remarks and empty rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, zip_longest

from rooms.memory.uploads.readers import wording
from rooms.memory.uploads.readers.blocks import Block, Source
from rooms.memory.uploads.readers.tables import FIGURE, Row, is_data, named_rows

UNIT = re.compile(r"[(\[]?(?:[$€£¥%]|USD|EUR|GBP|kg|km|cm|mm|°[CF]|hours|days)[)\]]?")
TITLE_RANK = 20  # Below any heading of a document.
SAMPLE = 20


def sheet_blocks(grid: Iterable[Row], source: Source) -> Iterator[Block]:
    """`grid` has an empty row wherever the sheet has a gap."""
    rows: list[Row] = []
    for filled, group in groupby(grid, key=lambda row: bool(row.filled)):
        run = list(group)
        if filled and _starts_another_table(rows, run):
            yield from _table(rows, source)
            rows = []
        rows += run if filled else []
    if rows:
        yield from _table(rows, source)


def _table(rows: list[Row], source: Source) -> Iterator[Block]:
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
    if is_data(header, body):
        source.warn(f"No column names were found ({header.locator} looks like data), so the columns are numbered.")
        header, body = Row("", []), rows[start:]
    elif long := next((row for row in body if _extent(row) > _extent(header)), None):
        source.warn(f"There are more values than column names, first in {long.locator}. Check that they line up.")
    yield from named_rows(header, body)


def _starts_another_table(above: list[Row], run: list[Row]) -> bool:
    """After a gap: a full row of words, over columns that differ from those of the table above."""
    before = [row for row in above[-SAMPLE:] if len(row.filled) > 1]
    after = [row for row in run[:SAMPLE] if len(row.filled) > 1]
    if len(before) < 2 or len(after) < 2 or any(map(_is_remark, before[:1])):
        return False
    header = after[0]
    if len(header.filled) < _extent(header) or any(FIGURE.fullmatch(cell.strip()) for cell in header.filled):
        return False
    widths = {_extent(row) for row in before}
    reshaped = len(widths) == 1 and {_extent(row) for row in after} == {_extent(header)} != widths
    return _names_figures(header, after[1:]) or (reshaped and len(before) + len(after) > 4)


def _header_index(rows: list[Row]) -> int:
    """The first row that is about as full as the rows beneath it, and is not a title or a remark."""
    widths = Counter(len(row.filled) for row in rows[:60] if len(row.filled) > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    for index, row in enumerate(rows[:SAMPLE]):
        below = rows[index + 1 : index + SAMPLE]
        if len(row.filled) >= min(2, usual) and len(row.filled) > usual / 2 and not _is_title(row, below, usual):
            return index
    return 0


def _is_title(row: Row, below: list[Row], usual: int) -> bool:
    if len(below) < 2:
        return False
    # In "Stock, March" the space after the comma shows that it is punctuation.
    spaced = [any(cell.startswith(" ") for cell in each.filled) for each in (row, *below)]
    if spaced[0] and not any(spaced[1:]) and any(map(str.isdigit, "".join(row.cells))):
        return True
    narrow = len(row.filled) < usual and bool(row.cells[0].strip())
    return narrow and (_is_remark(row) or _names_figures(below[0], below[1:]))


def _is_remark(row: Row) -> bool:
    """Such as "Exported:, 1 March"."""
    label, *values = row.filled
    return len(values) == 1 and (label.strip().endswith(":") or bool(re.search(r"\d[-/.]\d+[-/.]\d", values[0])))


def _names_figures(header: Row, body: list[Row]) -> bool:
    """Whether a row has a name, rather than a figure or a stand-in for one, over a column of figures."""
    if any(FIGURE.fullmatch(cell.strip()) for cell in header.filled):
        return False
    for index, name in enumerate(header.cells):
        column = [row.cells[index].strip() for row in body if index < len(row.cells) and row.cells[index].strip()]
        is_name = name.strip()[:1].isalpha() and name.strip().lower() not in {
            "n/a",
            "na",
            "tbd",
            "tbc",
            "none",
            "unknown",
        }
        if is_name and column and all(map(FIGURE.fullmatch, column)):
            return True
    return False


def _extent(row: Row) -> int:
    return max((index + 1 for index, cell in enumerate(row.cells) if cell.strip()), default=0)
