"""Where the tables are in a grid: side by side, one under another, or only a frame for prose."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from loomworks.language.units import MONEY, unit_named
from rooms.memory.uploads.readers.blocks import Cell, Row, Source
from rooms.memory.uploads.readers.grids import EMPTY
from rooms.memory.uploads.readers.notes import headers
from rooms.memory.uploads.readers.notes.headers import SAMPLE, at

CLOSING = {")", "%", ")%", "%)"}
SUM = re.compile(r"[-(]?[\d.,]+\)?")
PROSE = 300


def is_a_frame(rows: Sequence[Row]) -> bool:
    """A table that only places prose on the page."""
    held = [[cell for cell in dict.fromkeys(row.cells) if cell.text or cell.blocks] for row in rows]
    held = [cells for cells in held if cells]
    if all(len(cells) == 1 for cells in held):
        return True
    cells = [cell for each in held for cell in each]
    if len(held) == 1:
        return any(len(cell.text) > PROSE or len(cell.blocks) > 1 or not cell.text for cell in cells)
    if all(cell.marked for cell in held[0]):
        return False
    return any(
        (block.kind == "heading" and len(cell.blocks) > 1) or (block.kind == "table" and is_a_frame(block.rows))
        for cell in cells
        for block in cell.blocks
    )


def with_signs_joined(rows: Sequence[Row]) -> list[Row]:
    """Accounts give a currency sign, a closing bracket or a per cent sign a column of its own, with no name."""
    signed = {column for row in rows for column, cell in enumerate(row.cells) if _is_sign(cell)}
    rows = [Row(row.locator, list(row.cells)) for row in rows] if signed else list(rows)
    for column in sorted(signed):
        named = [
            row for row in rows if (cell := at(row, column)).text and not _is_sign(cell) and row.cells.count(cell) == 1
        ]
        for row in rows:
            before, sign, after = at(row, column - 1) if column else EMPTY, at(row, column), at(row, column + 1)
            if sign.text in CLOSING and before.text[-1:].isdigit() and not named:
                row.cells[column - 1 : column + 1] = Cell(before.text + sign.text), EMPTY
            elif _is_sign(sign) and sign.text not in CLOSING and SUM.fullmatch(after.text):
                if not named:
                    row.cells[column : column + 2] = EMPTY, Cell(sign.text + after.text)
                elif len(named) < SAMPLE and not any(
                    at(each, column + 1).text for each in named
                ):  # The figures' name stands over their signs.
                    row.cells[column : column + 2] = Cell(sign.text + after.text), EMPTY
    return rows


def _is_sign(cell: Cell) -> bool:
    if not 0 < len(cell.text) <= 3 or cell.text.isalnum():
        return False
    return cell.text in CLOSING or bool((unit := unit_named(cell.text)) and unit.dimension == MONEY)


def side_by_side(rows: list[Row], source: Source) -> Iterator[list[Row]]:
    """An empty column parts two tables if each has several columns, and the second has its own column of names."""
    used = {column for row in rows if len(row.filled) > 1 for column, cell in enumerate(row.cells) if cell.text}
    runs = [list(run) for inside, run in groupby(range(max(used, default=0) + 1), key=used.__contains__) if inside]
    cuts = [0]
    for left, right in pairwise(runs):
        beside = [Row("", row.cells[right[0] : right[-1] + 1]) for row in rows]
        body = [row for row in beside if len(row.filled) > 1][1:]
        if len(left) > 1 and len(right) > 1 and body and headers.column_kind(body, 0) == "words":
            cuts.append(right[0])
    if len(cuts) > 1:
        source.warn("Columns with an empty one between them were read as separate tables.")
    for start, end in zip(cuts, [*cuts[1:], None], strict=True):
        yield [Row(row.locator, row.cells[start:end]) for row in rows] if len(cuts) > 1 else rows


def one_under_another(rows: list[Row]) -> Iterator[list[Row]]:
    """Each keeps one empty row wherever it has a gap."""
    table: list[Row] = []
    for filled, group in groupby(rows, key=lambda row: any(cell.text or cell.blocks for cell in row.cells)):
        run = list(group)
        if filled and _starts_another(table, run):
            yield table
            table = []
        if filled:
            table += [Row("", []), *run] if table else run
    if table:
        yield table


def _starts_another(above: list[Row], run: list[Row]) -> bool:
    """After a gap: a full row of names, over columns that differ from those of the table above."""
    before = [row for row in above[-2 * SAMPLE :] if len(row.filled) > 1]
    after = [row for row in run[:SAMPLE] if len(row.filled) > 1]
    if len(before) < 2 or len(after) < 2:
        return False
    top = after[0]
    widths = {extent(row) for row in before}
    reshaped = len(widths) == 1 and {extent(row) for row in after} == {extent(top)} != widths
    if any(headers.kind_of(cell.text) == "figure" for cell in top.filled):
        return reshaped and headers.layout_of(after, "document") == "pairs"
    if len(top.filled) < extent(top) - 1 and not headers.starts_with_groups(after):
        return False
    return (reshaped and len(before) + len(after) > 4) or headers.layout_of(after, "document") == "header"


def extent(row: Row) -> int:
    return max((column + 1 for column, cell in enumerate(row.cells) if cell.text), default=0)
