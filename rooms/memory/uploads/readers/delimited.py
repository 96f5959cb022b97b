"""CSV and TSV, with whichever separator the file really uses."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from itertools import islice

from rooms.memory.uploads.readers import limits, wording
from rooms.memory.uploads.readers.blocks import Block, Cell, Row, Source, UnreadableFile, check_size
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.grids import EMPTY
from rooms.memory.uploads.readers.plain import tally_lines

# In order of preference: commas also turn up inside the values of files that use the others.
SEPARATORS = "\t;|,"
ONE_COLUMN = "\x1f"  # Never in the text, so its commas stay punctuation.
SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
SPACE_AFTER_QUOTE = re.compile(r'(?<=[^"\s,;])" +(?=[,;\t|\n]|$)')

csv.field_size_limit(limits.FILE_BYTES)


def read_delimited(source: Source) -> Iterator[Block]:
    text = text_of(source)
    if stated := SEPARATOR_LINE.match(text):
        separator, text = stated[1], text[stated.end() :]
    else:
        separator = _separator(text)
    tally_lines(text, source)
    yield Block("table", rows=list(_rows(text, separator)), setting="export")


def _separator(text: str) -> str:
    for sample in (text, text[:100_000].replace('"', "")):  # An unclosed quotation mark hides the rows after it.
        best = max(SEPARATORS, key=partial(regularity, sample))
        if regularity(sample, best)[0] and (sample is text or best in sample.strip().split("\n")[0]):
            return best
    return ONE_COLUMN


def regularity(text: str, separator: str) -> tuple[float, int]:
    """The share of the first rows that split into one same number of cells, and that number."""
    rows = islice(csv.reader(io.StringIO(text[:100_000]), delimiter=separator, skipinitialspace=True), 100)
    widths = [len(row) for row in rows if any(map(str.strip, row))]
    split = Counter(width for width in widths if width > 1)
    if sum(split.values()) < min(2, len(widths)) or not split:
        return 0, 0
    width, count = split.most_common(1)[0]
    return count / len(widths), width if separator != "," else 0


def _rows(text: str, separator: str) -> Iterator[Row]:
    lines = text.split("\n")
    filled = number = start = 0
    is_tight = text.count(f"{separator} ") < text.count(separator) / 2
    any_split = False
    while start < len(lines):
        number += 1
        cells, used = _record(lines, start, separator, number)
        start += used
        # In a title such as "Stock, March", the space shows that the comma is punctuation.
        if is_tight and not any_split and len(cells) > 1 and all(cell[:1] in {" ", ""} for cell in cells[1:]):
            cells = [separator.join(cells).rstrip(separator)]
        any_split = any_split or sum(map(bool, cells)) > 1
        while cells and not cells[-1].strip() and len(cells) > limits.COLUMNS:
            cells.pop()
        filled += any(cells)
        check_size(rows=filled - 1, columns=len(cells))
        yield Row(f"row {number}", [Cell(text) if text else EMPTY for text in map(wording.tidy, cells)])


def _record(lines: list[str], start: int, separator: str, number: int) -> tuple[list[str], int]:
    """One row and how many lines it took. A stray quotation mark must not swallow the rows after it."""
    if '"' not in lines[start]:
        return lines[start].split(separator), 1
    rest = (SPACE_AFTER_QUOTE.sub('"', lines[index]) + "\n" for index in range(start, len(lines)))
    reader = csv.reader(rest, delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return next(reader), reader.line_num
    except csv.Error:
        if separator in {"\t", ONE_COLUMN}:  # Tab-separated files are often written with no quoting at all.
            return lines[start].split(separator), 1
        if lines[start].count('"') % 2 == 0:
            return next(csv.reader([lines[start]], delimiter=separator, skipinitialspace=True)), 1
        raise UnreadableFile(f"Row {number} opens a quotation mark and does not close it.") from None
