"""Excel workbooks: every visible sheet, with values as the sheet shows them."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

import openpyxl
from openpyxl.utils.cell import range_boundaries

from rooms.memory.uploads.readers.blocks import Block, Source
from rooms.memory.uploads.readers.sheets import sheet_blocks
from rooms.memory.uploads.readers.tables import FIGURE, Row, check_size

MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
UNCALCULATED = re.compile(rb'<c r="([A-Z]+\d+)"(?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
CURRENCY = re.compile(r"[€£¥₹]|(?<!\[)\$")
DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja)\s?\d*")

Grid = dict[int, list[str]]


def read_workbook(source: Source) -> Iterator[Block]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About styles and extensions, which are not read.
        book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
    package = zipfile.ZipFile(io.BytesIO(source.data))
    total = 0
    for done, sheet in enumerate(book.worksheets):
        source.report_progress(done, len(book.worksheets))
        if sheet.sheet_state != "visible":
            source.warn(f"The hidden sheet “{sheet.title}” was left out.")
            continue
        grid = _grid(sheet, rows_before=total)
        total += len(grid)
        markup = package.read(sheet._worksheet_path)  # The streaming reader reports neither of the next two.
        if formula := UNCALCULATED.search(markup):
            source.warn(
                f"Formulas with no saved result were left out, first at {formula[1].decode()} of “{sheet.title}”. "
                "Open the workbook and save it again to include them."
            )
        _spread_merged(grid, [reference.decode() for reference in MERGED.findall(markup)])
        if grid and (len(book.worksheets) > 1 or not DEFAULT_NAME.fullmatch(sheet.title)):
            yield Block("heading", sheet.title, level=1)
        yield from sheet_blocks(_rows(grid), source)


def _rows(grid: Grid) -> Iterator[Row]:
    for number, cells in grid.items():
        if number - 1 not in grid:
            yield Row("", [])
        yield Row(f"row {number}", cells)


def _grid(sheet: Any, *, rows_before: int) -> Grid:
    sheet.reset_dimensions()  # Many programs write a wrong size, which would cut the sheet short.
    grid: Grid = {}
    for number, row in enumerate(sheet.iter_rows(), start=1):
        filled = {index: _shown(cell) for index, cell in enumerate(row) if cell.value is not None}
        if any(map(str.strip, filled.values())):
            check_size(rows=rows_before + len(grid), columns=max(filled) + 1)
            grid[number] = [filled.get(index, "") for index in range(max(filled) + 1)]
    return grid


def _spread_merged(grid: Grid, references: list[str]) -> None:
    """A cell merged downwards belongs to each of its rows; one merged across may name a group of columns."""
    ranges = sorted((range_boundaries(reference) for reference in references), key=lambda bounds: bounds[1])
    header = next((number for number, cells in grid.items() if sum(map(bool, cells)) > 1), 0)
    last = max(grid, default=0)
    grouped = False
    for left, top, right, bottom in ranges:
        value = "".join(grid.get(top, [])[left - 1 : left])
        beneath = grid.get(top + 1, [])[left - 1 : right]
        if top == bottom == header and len(beneath) > 1 and all(c and not FIGURE.fullmatch(c) for c in beneath):
            grid[top + 1][left - 1 : right] = [f"{value} {name}" for name in beneath]
            grouped = True
        for number in range(top + 1, min(bottom, last) + 1):
            if value and (cells := grid.get(number)):
                cells.extend([""] * (left - len(cells)))
                cells[left - 1] = value
    if grouped:
        upper, lower = grid.pop(header), grid[header + 1]
        lower.extend([""] * (len(upper) - len(lower)))
        for index, name in enumerate(upper):
            lower[index] = lower[index] or name


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00").removesuffix(":00")
    if not isinstance(value, int | float):
        return str(value)
    pattern = (cell.number_format or "").split(";")[0]
    if "%" in re.sub(r'"[^"]*"|\\.', "", pattern):
        return f"{value * 100:.12g}%"
    if re.fullmatch("0{2,}", pattern) and value == int(value):
        return str(int(value)).zfill(len(pattern))
    figure = str(value) if isinstance(value, int) else f"{value:.15g}"
    currency = CURRENCY.search(pattern)
    return f"{currency[0]}{figure}" if currency else figure
