"""Turn a table into blocks: its titles and remarks, and each value with its name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rooms.memory.uploads.readers import wording
from rooms.memory.uploads.readers.blocks import TABLE_RANK, Block, Cell, Row, Source, check_nesting, check_size
from rooms.memory.uploads.readers.grids import EMPTY
from rooms.memory.uploads.readers.notes import headers
from rooms.memory.uploads.readers.notes.headers import SAMPLE, at, is_value
from rooms.memory.uploads.readers.notes.regions import (
    PROSE,
    extent,
    is_a_frame,
    one_under_another,
    side_by_side,
    with_signs_joined,
)

DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil(?:le)?|Hoja|Foglio|Blad)\s?\d*")
TOTAL = {"total", "totals", "sub", "subtotal"}
SIDE = re.compile(r"income|receipts|revenue|assets|expenditure|expenses|payments|outgoings|liabilities", re.IGNORECASE)
SECTION = 50  # A section of a table ranks this far below its titles, and a table in a cell twice as far.


def without_tables(blocks: Iterable[Block], source: Source, depth: int = 0) -> Iterator[Block]:
    check_nesting(depth)
    for block in blocks:
        if block.kind != "table":
            yield block
            continue
        rank = TABLE_RANK + 2 * SECTION * depth
        rows = with_signs_joined(block.rows)
        check_size(rows=sum(bool(row.filled) for row in rows) - 1, columns=0)
        if block.setting == "sheet":
            is_named = not DEFAULT_NAME.fullmatch(block.text) and any(row.filled for row in rows)
            yield Block("heading", block.text, level=1) if is_named else Block("end", level=1)
        if block.setting == "document" and is_a_frame(rows):
            for row in rows:
                for cell in dict.fromkeys(row.cells):
                    held = cell.blocks or [Block("paragraph", cell.text, bold=cell.marked)]
                    placed = (replace(each, locator=each.locator or row.locator or block.locator) for each in held)
                    yield from without_tables(placed, source, depth + 1)
            continue
        parts = list(side_by_side(rows, source)) if block.setting != "document" else [rows]
        if len(parts) > 1 and headers.layout_of([row for row in parts[0] if len(row.filled) > 1], "sheet") == "header":
            block = replace(block, setting="export")  # Those beside it start with their names too.
        for part in parts:
            for table in one_under_another(part):
                for made in _Table(block, source, depth).blocks(table):
                    made.locator = made.locator or block.locator
                    yield made
            yield Block("end", level=rank)


class _Table:
    def __init__(self, block: Block, source: Source, depth: int) -> None:
        self.setting, self.source, self.depth = block.setting, source, depth
        self.rank = TABLE_RANK + 2 * SECTION * depth

    def blocks(self, spaced: list[Row]) -> Iterator[Block]:
        after_gap = {id(row) for before, row in pairwise(spaced) if not before.cells}
        rows = [row for row in spaced if row.cells]
        if all(len(row.filled) <= 1 and not _inner_tables(row) for row in rows):
            yield from self.column(rows)
            return
        start = _first_of_table(rows)
        titles = [row for row in rows[:start] if not _is_remark(row)]
        if titles:
            yield Block("end", level=self.rank)
        for row in rows[:start]:
            yield from self.above(row, rank=self.rank + (titles.index(row) if row in titles else 0))
        rows = rows[start:]
        headers.mark_shaded(rows)
        full = [row for row in rows if len(row.filled) > 1 or row is rows[0] or _inner_tables(row)]
        layout = (
            "header"
            if headers.starts_with_groups(rows)
            else headers.layout_of(full if full[1:] else rows, self.setting)
        )
        place = (
            f"in {rows[0].locator}"
            if rows[0].locator
            else f"at “{' '.join(cell.text for cell in rows[0].filled)[:40]}”"
        )
        if layout == "customary":
            self.source.warn_once(
                "Check any table whose top row is plain words: they were taken for column names.", place
            )
        if layout in {"header", "customary"}:
            yield from self.named(rows, titles, after_gap)
            return
        if layout == "unknown" and len(full) > 1 and max(len(row.filled) for row in full) > 2:
            self.source.warn_once("No column names were found in a table, so its rows are kept as written.", place)
        for row in rows:
            yield from _pairs(row) if layout == "pairs" else _as_written(row)
            yield from self.inner(row, [])

    def column(self, rows: list[Row]) -> Iterator[Block]:
        """A single column is a list of remarks, unless its first cell plainly names the rest."""
        top = rows[0].filled[0] if rows[0].filled else EMPTY
        is_name = len(rows) > 1 and not is_value(top) and not wording.ends_sentence(top.text)
        is_name &= len(top.text.split()) <= 2 and (
            self.setting == "export" or top.marked or is_value(rows[-1].filled[0] if rows[-1].filled else EMPTY)
        )
        for row in rows[is_name:]:
            for cell in row.filled:
                if not is_name:
                    yield Block("paragraph", cell.text, bold=cell.marked, locator=row.locator)
                elif cell.text != top.text:
                    yield Block("row", cells=[(top.text, cell.text)], locator=row.locator)

    def above(self, row: Row, *, rank: int) -> Iterator[Block]:
        if _is_remark(row):
            yield from _pairs(row)
            return
        text = " ".join(cell.text for cell in row.filled).lstrip("# ")
        yield Block("paragraph" if wording.ends_sentence(text) else "heading", text, level=rank, locator=row.locator)

    def named(self, rows: list[Row], titles: list[Row], after_gap: set[int]) -> Iterator[Block]:
        names, count = headers.header_of(rows[: SAMPLE + 4])
        repeats = [[cell.text for cell in row.filled] for row in rows[:count]]  # Exports have them on each page.
        body = [row for row in rows[count:] if [cell.text for cell in row.filled] not in repeats]
        for row in rows[:count]:
            yield from self.inner(row, [])
        if not body:
            yield from (block for row in rows[:count] for block in _as_written(row))
            return
        first = next(
            column for column in range(max(len(row.cells) for row in rows)) if any(at(row, column).text for row in rows)
        )
        if long := next((row for row in body if extent(row) > extent(Row("", list(map(Cell, names))))), None):
            place = long.locator or f"the row “{long.filled[0].text[:40]}”"
            self.source.warn(f"There are more values than column names, first in {place}. Check that they line up.")
        used = {column for row in body for column, cell in enumerate(row.cells) if cell.text}
        self.source.left_out += [name for column, name in enumerate(names) if column not in used]
        self.source.left_out += [text for row in repeats for text in row] * (len(rows) - count - len(body))
        labels = _label_column(body, first)
        sections = _Sections(body, titles, after_gap, labels, rows[count - 1])
        steps = [*map(sections.step, [rows[count - 1], *body], body, body[1:]), None]
        corner = names[labels] if labels < len(names) else ""
        if corner and steps[0] is None and SECTION in steps and sections.are_accounts:
            # "Income" stands where a column's name would, but names only the rows above "Expenditure".
            yield Block("heading", corner, level=self.rank + SECTION, locator=rows[0].locator)
            names[labels], first = "", labels
        for row, step in zip(body, steps, strict=True):
            if step is not None:
                self.source.left_out += [cell.text for cell in row.filled if cell is not at(row, labels)]
                yield Block("heading", at(row, labels).text, level=self.rank + step, locator=row.locator)
            elif len(row.filled) == 1 and (_is_merged(row) or wording.ends_sentence(at(row, first).text)):
                yield Block("paragraph", row.filled[0].text, locator=row.locator)
            else:
                yield Block("row", cells=_named_cells(row, names, first), locator=row.locator)
            yield from self.inner(row, names)

    def inner(self, row: Row, names: list[str]) -> Iterator[Block]:
        for column, table in _inner_tables(row):
            about = [row.filled[0].text] if row.filled else []
            rank = self.rank + SECTION + 1
            yield Block("heading", ", ".join(filter(None, about + names[column : column + 1])), level=rank)
            yield from without_tables([table], self.source, self.depth + 1)
            yield Block("end", level=rank)


class _Sections:
    """A row with one cell can name the rows beneath it, or be a row whose other cells are empty."""

    def __init__(self, body: list[Row], titles: list[Row], after_gap: set[int], first: int, names: Row) -> None:
        self.first, self.after_gap, self.names = first, after_gap, names
        self.title = _pattern(titles[-1]) if titles else None
        self.title_step = len(titles) - 1
        lone = [row for row in body if len(row.filled) == 1]
        has_figures = any(headers.holds_values(body, column) for column in range(first + 1, len(body[-1].cells)))
        self.opens_with_one = len(body[0].filled) == 1 and 1 < len(lone) <= len(body) / 3 and has_figures
        self.gaps_count = len(after_gap) < len(body) / 2
        self.are_accounts = _figures_beside(body, first) and not headers.is_field_name(at(names, first))

    def step(self, before: Row, row: Row, following: Row) -> int | None:
        cell = at(row, self.first)
        if self.are_accounts and cell.text and len(row.filled) > 1 and self._beside(row) == self._beside(self.names):
            return SECTION
        if row.filled != [cell] or len(following.filled) < 2 or wording.ends_sentence(cell.text):
            return None
        if _pattern(row) == self.title:
            return self.title_step
        is_apart = self.gaps_count and id(row) in self.after_gap
        if is_apart and self.title is not None and not self.opens_with_one:
            return self.title_step
        stands_out = _is_merged(row) or (cell.marked and not at(following, self.first).marked)
        return SECTION if is_apart or stands_out or self.opens_with_one or self._turns_side(before, cell) else None

    def _turns_side(self, before: Row, cell: Cell) -> bool:
        """Accounts go from income to expenditure, often after a total, which may have no label."""
        if not self.are_accounts or before is self.names:
            return False
        corner = at(self.names, self.first).text
        above, own = (set(re.findall(r"\w+", text.lower())) for text in (at(before, self.first).text, corner))
        is_total = not above or (above & TOTAL and above <= TOTAL | own)
        return bool(is_total or (SIDE.fullmatch(corner) and SIDE.fullmatch(cell.text)))

    def _beside(self, row: Row) -> list[str]:
        return [cell.text for cell in row.filled if cell is not at(row, self.first)]


def _label_column(body: list[Row], first: int) -> int:
    """Accounts may put last year's figures to the left of the words."""
    is_between = headers.column_kind(body, first) == "figure" and headers.column_kind(body, first + 1) == "words"
    return first + 1 if is_between and _figures_beside(body, first + 1) else first


def _figures_beside(body: list[Row], labels: int) -> bool:
    """Whether figures stand to the right of a column, and most rows have nothing but values beside it."""
    rows = body[:SAMPLE]
    others = [cell for row in rows for cell in row.filled if cell is not at(row, labels)]
    to_the_right = any(headers.kind_of(cell.text) == "figure" for row in rows for cell in row.cells[labels + 1 :])
    return to_the_right and sum(headers.kind_of(cell.text) == "words" for cell in others) <= len(others) / 4


def _pattern(row: Row) -> str:
    return re.sub(r"\d+", "0", row.filled[0].text) if row.filled else ""


def _is_merged(row: Row) -> bool:
    return row.cells.count(row.filled[0]) > 1


def _inner_tables(row: Row) -> list[tuple[int, Block]]:
    return [
        (row.cells.index(cell), block)
        for cell in dict.fromkeys(row.cells)
        for block in cell.blocks
        if block.kind == "table"
    ]


def _first_of_table(rows: list[Row]) -> int:
    """The first row that is about as full as those beneath it, and is not a title or a remark."""
    widths = Counter(len(row.filled) for row in rows[:60] if len(row.filled) > 1)
    usual = max(widths, key=lambda width: (widths[width], width), default=1)
    for index, row in enumerate(rows[:SAMPLE]):
        below = rows[index + 1 : index + SAMPLE]
        if _inner_tables(row):
            return index
        if len(row.filled) == 1:
            starts_late = below and row.cells.index(row.filled[0]) > next(
                (n for n, c in enumerate(below[-1].cells) if c.text), 0
            )
            if starts_late and (
                headers.starts_with_groups([row, *below]) or (usual == 2 and headers.is_data(below[0], below[1:]))
            ):
                return index
            continue
        if len(below) < 2 or len(row.filled) >= usual:
            return index
        if _is_remark(row):
            continue
        if headers.starts_with_groups([row, *below]) and (len(row.filled) > 2 or not _is_tight(row)):
            return index
        if not (row.cells[0].text and headers.names_values(below[0], below[1:])) and len(row.filled) > usual / 2 - 1:
            return index
    return 0


def _is_tight(row: Row) -> bool:
    """Whether its cells stand side by side from the first column, with none merged."""
    return [cell for cell in row.cells if cell.text] == row.filled == row.cells[: len(row.filled)]


def _is_remark(row: Row) -> bool:
    """Such as "Exported:, 1 March"."""
    cells = row.filled
    if len(cells) < 2 or len(cells) % 2:
        return False
    is_stated = len(cells) == 2 and not is_value(cells[0]) and bool(re.search(r"\d[-/.]\d+[-/.]\d", cells[1].text))
    return is_stated or all(cell.text.endswith(":") for cell in cells[::2])


def _named_cells(row: Row, names: list[str], first: int) -> list[tuple[str, str]]:
    named: list[tuple[str, str]] = []
    for column, cell in enumerate(row.cells):
        if not cell.text:
            continue
        name = names[column] if column < len(names) else ""
        if column and cell is row.cells[column - 1]:
            if cell is at(row, first) or not name or name == named[-1][0]:
                continue
            if headers.kind_of(cell.text) == "figure":  # One figure for two columns must not read as two figures.
                named[-1] = (f"{named[-1][0]} and {name}", cell.text)
                continue
        named.append((name or ("" if column == first else f"Column {column + 1}"), cell.text))
    return named


def _pairs(row: Row) -> Iterator[Block]:
    cells = list(dict.fromkeys(cell if cell.text else Cell() for cell in row.cells))
    while cells:
        label = cells.pop(0)
        if not label.text:
            continue
        if len(cells) > 1 and not cells[0].text and not cells[1].text.endswith(":") and len(row.filled) % 2 == 0:
            cells.pop(0)  # A narrow column between a label and its value.
        value = cells.pop(0) if cells and not cells[0].text.endswith(":") else EMPTY
        name = label.text.rstrip(":： ")
        if len(value.blocks) > 1 and (len(value.text) > PROSE or any(each.kind == "item" for each in value.blocks)):
            yield Block("heading", name, level=TABLE_RANK + SECTION, locator=row.locator)
            yield from (each for each in value.blocks if each.kind != "table")
            yield Block("end", level=TABLE_RANK + SECTION)
        elif value.text:
            yield Block("paragraph", f"{name}: {value.text}", locator=row.locator)
        else:
            is_blank = label.text.endswith(":") or (
                (len(row.filled) > 1 or not _is_merged(row))
                and len(row.cells) > 1
                and not wording.ends_sentence(label.text)
            )
            yield Block(
                "paragraph",
                f"{name}: (blank)" if is_blank else label.text,
                bold=label.marked and not is_blank,
                locator=row.locator,
            )


def _as_written(row: Row) -> Iterator[Block]:
    cells: Sequence[Cell] = row.filled
    if len(cells) == 2 and not is_value(cells[0]) and len(cells[0].text) <= 80:
        yield Block("paragraph", f"{cells[0].text.rstrip(':： ')}: {cells[1].text}", locator=row.locator)
    else:
        yield Block("paragraph", " | ".join(cell.text for cell in cells), locator=row.locator)
