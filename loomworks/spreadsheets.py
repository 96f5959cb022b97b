"""CSV that a spreadsheet opens as text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping
from typing import IO, TypeVar

CONTENT_TYPE = "text/csv; charset=utf-8"
FORMULA_START = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")

Row = TypeVar("Row")


def write_table(rows: Iterable[Row], columns: Mapping[str, Callable[[Row], object]], to: IO[bytes]) -> None:
    """The BOM makes Excel read UTF-8."""
    text = io.TextIOWrapper(to, encoding="utf-8-sig", newline="")
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerow(columns)
    for row in rows:
        writer.writerow(_inert(cell(row)) for cell in columns.values())
    text.detach()


def _inert(value: object) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    cell = "" if value is None else str(value)
    return f"'{cell}" if FORMULA_START.match(cell) else cell
