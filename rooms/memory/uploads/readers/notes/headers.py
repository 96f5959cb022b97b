"""Tell which of a table's cells name the others: its top rows, a column of labels, or none that can be told."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

from loomworks.language.amounts import find_amounts
from loomworks.language.dates import find_dates
from loomworks.language.times import find_times
from loomworks.language.units import MONEY, unit_named
from rooms.memory.uploads.readers.blocks import Cell, Row, Setting
from rooms.memory.uploads.readers.grids import EMPTY

Layout = Literal["header", "customary", "pairs", "unknown"]

SAMPLE = 20
BRACKETED = re.compile(r"\[struck out: ([^\]]*)\]| \[comment[^\]]*\]")
NUMBER = re.compile(r"[-+−(]?[^\w\s]?\s?\d[\d\s.,:/'’-]*(?:[%)]|[eE][-+]?\d+)?|\S+@\S+\.\w+")
PERIOD = re.compile(r"(?:19|20)\d\d(?:[-/–]\d\d(?:\d\d)?)?")
TICKS = {*"✓✔✗✘☐☑☒✅❌", "yes", "no", "true", "false"}
NO_VALUE = {"n/a", "na", "tbd", "tbc", "none", "unknown", "null", "nan", "free", "-", "–", "—", "?"}
# What people call a column or a field, in any line of work. It only settles what marks and figures leave open.
FIELD_NAMES = frozenset(
    """action address agenda amount answer apologies assignee attendees author balance budget by capacity category chair city client
    code comment company contact cost count country customer date day deadline decision department deposit description detail
    due duration email end event fee field id impact issue item key location meeting minutes mitigation month name no
    note number organisation organization outcome owner phone place present price priority product project purpose qty
    quantity question ref reference region remark responsible result risk role room secretary session site size speaker start status
    subject supplier task team term time title topic total type unit value venue version week what when where who year
    datum ort zeit thema betrag preis aufgabe nom lieu heure objet montant prix nombre fecha lugar hora precio""".split()  # noqa: SIM905, E501
)


def at(row: Row, column: int) -> Cell:
    return row.cells[column] if column < len(row.cells) else EMPTY


@lru_cache(maxsize=4_096)
def kind_of(text: str) -> str:
    """ "period", "date", "time", "figure", "tick" or "words"; "" for a cell with no value."""
    text = BRACKETED.sub(r"\1", text).strip()
    if not text or text.lower() in NO_VALUE:
        return ""
    if text.lower() in TICKS:
        return "tick"
    if PERIOD.fullmatch(text):
        return "period"
    if len(text) > 40 or not any(character.isdigit() or character == "@" for character in text):
        return "words"
    for kind, find in (("date", find_dates), ("time", find_times), ("figure", find_amounts)):
        spans = [(found.start, found.end) for found in find(text)]
        if spans and sum(end - start for start, end in spans) >= 0.55 * len(text):
            return kind
        if kind == "time" and NUMBER.fullmatch(text):
            return "figure"
    return "words"


def is_value(cell: Cell) -> bool:
    return kind_of(cell.text) not in {"", "words"} and cell.text != "No"  # Which also heads a column of numbers.


def column_kind(rows: Sequence[Row], column: int) -> str:
    """The kind of nearly all of a column's values, or "mixed"."""
    kinds = Counter(kind for row in rows[:SAMPLE] if (kind := kind_of(at(row, column).text)))
    if "figure" in kinds:  # 2000 among other figures is no year.
        kinds["figure"] += kinds.pop("period", 0)
    kind, count = kinds.most_common(1)[0] if kinds else ("", 0)
    return kind if count >= 0.8 * kinds.total() else "mixed"


def holds_values(rows: Sequence[Row], column: int) -> bool:
    return column_kind(rows, column) not in {"", "words", "mixed"}


def names_values(top: Row, body: Sequence[Row]) -> bool:
    """Whether a row has words over a column of figures or dates, and is not itself one of the rows."""
    return not is_data(top, body) and any(
        kind_of(cell.text) in {"words", "period", "date"} and holds_values(body, column)
        for column, cell in enumerate(top.cells)
    )


def is_data(top: Row, body: Sequence[Row]) -> bool:
    """Names are words, or years and dates that stand over other kinds of figure."""
    for column, cell in enumerate(top.cells):
        kind, below = kind_of(cell.text), column_kind(body, column)
        if is_value(cell) and (kind == below or (kind == "figure" and below in {"period", "mixed"})):
            return True
    return False


def mark_shaded(rows: Sequence[Row]) -> None:
    """A shade that only the top row has, or only the labels, sets them apart as bold would. Stripes do not."""
    labels = {cell for row in rows[:SAMPLE] for cell in row.filled[::2]}
    for cells in (set(rows[0].filled), labels):
        others = {cell.shade for row in rows[:SAMPLE] for cell in row.filled if cell not in cells}
        shades = {cell.shade for cell in cells}
        if len(shades) == 1 and all(shades) and others and not shades & others:
            for cell in cells:
                cell.marked = True


def layout_of(rows: Sequence[Row], setting: Setting) -> Layout:
    """The surest evidence comes first: the file's own marks, then what the cells hold, then custom."""
    rows = rows[: SAMPLE + 1]
    top, body = rows[0], rows[1:]
    columns = [column for column in range(max(len(row.cells) for row in rows)) if _is_used(rows, column)]
    could_pair, is_narrow = _could_pair(rows, columns), len(columns) == 2
    if could_pair and _is_plainly_a_form(rows, columns):
        return "pairs"
    if not body:
        return "unknown"
    # Markdown has no table without a header, so people put the first row of their accounts there.
    is_marked = all(cell.marked for cell in top.filled) and not _has_sums_over_sums(top, body)
    if is_marked and not all(cell.marked for row in body for cell in row.filled):
        return "header"
    if is_data(top, body):
        # Columns may be numbered, as weeks are, under a name in the corner.
        if len(top.filled) > 3 and all(cell.text == str(count) for count, cell in enumerate(top.filled[1:], 1)):
            return "header"
        return "pairs" if could_pair and is_narrow else "unknown"
    named = sum(map(is_field_name, top.filled))
    if named == len(top.filled) or (named > len(top.filled) / 2 and not is_narrow):
        return "header"
    if could_pair and len(body) < SAMPLE and _reads_as_a_form(rows, columns):
        return "pairs"
    if names_values(top, body) or not at(top, columns[0]).text:
        return "header"
    labels_down = sum(is_field_name(at(row, columns[0])) for row in body) > len(body) / 2
    if labels_down or (not named and _is_like_the_rest(top, body)):
        return "unknown"
    if not is_narrow and (named or any(sum(map(is_value, row.filled)) > 1 for row in body)):
        return "header"
    is_customary = setting == "export" or (setting == "sheet" and (not is_narrow or len(body) > 8))
    return "unknown" if not is_customary else "header" if named else "customary"


def _has_sums_over_sums(top: Row, body: Sequence[Row]) -> bool:
    def is_sum(cell: Cell) -> bool:
        return kind_of(cell.text) == "figure" and any(each.dimension == MONEY for each in find_amounts(cell.text))

    return any(is_sum(cell) and is_sum(at(body[0], column)) for column, cell in enumerate(top.cells))


def _is_like_the_rest(top: Row, body: Sequence[Row]) -> bool:
    """A name is short, and does not turn up again beneath itself."""
    others = [row for row in body if [cell.text for cell in row.filled] != [cell.text for cell in top.filled]]
    return any(
        len(cell.text) > 120
        or (cell.text.endswith(".") and cell.text.count(" ") > 1)
        or any(at(row, column).text == cell.text for row in others)
        for column, cell in enumerate(top.cells)
        if cell.text
    )


def _is_used(rows: Sequence[Row], column: int) -> bool:
    return any(
        at(row, column).text and not (column and at(row, column) is at(row, column - 1)) for row in rows[:SAMPLE]
    )


def is_field_name(cell: Cell) -> bool:
    words = re.findall(r"[^\W\d_]+", re.sub(r"\(.*\)", "", cell.text).lower())
    # "Due date" names a field. "Main Room" and "Site Office" are values, so with capitals every word must count.
    known = [word in FIELD_NAMES or word.removesuffix("s") in FIELD_NAMES for word in words]
    is_short = 0 < len(words) <= 3 and not any(map(str.isdigit, cell.text))
    return is_short and (all(known) or (known[-1] and not cell.text.istitle()) or words[1:] == ["by"])


def _could_pair(rows: Sequence[Row], columns: list[int]) -> bool:
    labels = [at(row, column) for row in rows for column in columns[::2] if at(row, column).text]
    is_even = len(columns) % 2 == 0 or len(rows) == 1 or all(cell.text.endswith(":") for cell in labels)
    return len(columns) > 1 and is_even and all(len(cell.text) <= 80 and not is_value(cell) for cell in labels)


def _is_plainly_a_form(rows: Sequence[Row], columns: list[int]) -> bool:
    """Its labels end in colons, or are set apart from their values, or name the date or figure beside them."""
    labels = [at(row, column) for row in rows for column in columns[::2] if at(row, column).text]
    beside = [at(rows[0], column) for column in columns[1::2] if at(rows[0], column).text]
    if not labels or any(cell.text.endswith(":") for cell in beside) or not at(rows[0], columns[0]).text:
        return False
    if sum(cell.text.endswith((":", "：")) for cell in labels) > len(labels) / 2:
        return True
    if all(cell.marked for cell in labels) and not any(cell.marked for cell in beside):
        return len(columns) == 2 or not all(map(is_field_name, beside))
    mostly_named = sum(map(is_field_name, labels)) > len(labels) / 2 and len(columns) % 2 == 0
    return (
        mostly_named
        and (len(rows) > 1 or len(columns) > 2)
        and not any(map(is_field_name, beside))
        and (len(rows) > 2 or any(kind_of(cell.text) != "words" for cell in beside) or all(map(is_field_name, labels)))
    )


def _reads_as_a_form(rows: Sequence[Row], columns: list[int]) -> bool:
    """A column holds one kind of thing, and a form's values are of many, with a proper name often the first."""
    beside = [at(rows[0], column) for column in columns[1::2]]
    if any(is_field_name(Cell(word)) for cell in beside for word in cell.text.split()):
        return False
    if len(columns) == 2 and " " in beside[0].text and beside[0].text.istitle():
        return True
    return all(len({_sort_of(at(row, column)) for row in rows[1:]} - {"", "period"}) > 1 for column in columns[1::2])


def _sort_of(cell: Cell) -> str:
    """Its kind, and for a figure also its sign or unit."""
    kind = kind_of(cell.text)
    return kind + re.sub(r"[\d\s.,()−-]|s$", "", BRACKETED.sub(r"\1", cell.text)) if kind == "figure" else kind


def header_of(rows: Sequence[Row]) -> tuple[list[str], int]:
    """Each column's name, and how many rows the names take: groups above, and units beneath."""
    if _has_units_between(rows):
        named, count = header_of([rows[0], *rows[2:]])
        units, unit = [], ""
        for column in range(len(named)):  # A unit that is given once holds for the whole of its group.
            starts_group = at(rows[0], column).text and at(rows[0], column) is not at(rows[0], column - 1)
            unit = at(rows[1], column).text.strip("()[] ") or ("" if starts_group else unit)
            units.append(unit)
        return [
            f"{name} ({unit})" if name and unit else name for name, unit in zip(named, units, strict=True)
        ], count + 1
    count = 1
    while count < min(4, len(rows) - 1) and _continues_header(rows[count - 1], rows[count], rows[count + 1 :]):
        count += 1
    width = max(len(row.cells) for row in rows[:count])
    names: list[list[Cell]] = [[] for _ in range(width)]
    for index, row in enumerate(rows[:count]):
        is_units = index > 0 and _is_units(rows[index - 1], row)
        is_group = index + 1 < count and not _is_units(row, rows[index + 1])
        group = EMPTY
        for column in range(width):
            cell = at(row, column)
            if is_group:  # With no merged cells, a group's name stands over its first column only.
                under = at(rows[index + 1], column)
                cell = cell if cell.text or not under.text or not column else group
                group = cell if under.text and under is not cell and column else EMPTY
            if cell.text and cell not in names[column]:
                names[column].append(Cell(f"({cell.text.strip('()[] ')})") if is_units else cell)
    return [" ".join(cell.text for cell in cells) for cells in names], count


def _is_unit(text: str) -> bool:
    bare = re.sub(r"['’]?000s?$", "", text.strip("()[] "))  # Accounts are often in £000.
    return bool(unit_named(bare.split("/")[0])) or text[0] + text[-1] in {"()", "[]"}


def _has_units_between(rows: Sequence[Row]) -> bool:
    """Groups, then their units, and only then the names of the columns."""
    return (
        len(rows) > 3
        and bool(rows[1].filled)
        and all(_is_unit(cell.text) for cell in rows[1].filled)
        and _continues_header(rows[0], rows[2], rows[3:])
    )


def _is_units(above: Row, row: Row) -> bool:
    own_names = all(
        at(above, column).text and above.cells.count(at(above, column)) == 1
        for column, cell in enumerate(row.cells)
        if cell.text
    )
    units = [_is_unit(cell.text) for cell in row.filled]
    return own_names and (all(units) or (any(units) and not at(row, 0).text))


def _continues_header(above: Row, row: Row, body: Sequence[Row]) -> bool:
    body = body[:SAMPLE]
    if any(kind_of(cell.text) == "figure" or len(cell.text) > 60 for cell in row.filled) or is_data(row, body):
        return False
    filled = [column for column, cell in enumerate(row.cells) if cell.text and cell is not at(above, column)]
    over_values = [column for column in filled if holds_values(body, column) and kind_of(row.cells[column].text)]
    if not filled or (len(row.filled) == 1 and filled[0] == 0):
        return False
    if _is_units(above, row):
        return bool(over_values)
    divides = any(
        column - 1 in filled and at(above, column) is at(above, column - 1) and at(above, column).text
        and row.cells[column] is not row.cells[column - 1]
        for column in filled
    )  # fmt: skip
    fills_gaps = any(not at(above, column).text for column in filled)
    repeats = len({row.cells[column].text for column in filled}) < len(filled)
    is_marked = all(cell.marked for cell in row.filled) and not all(cell.marked for cell in body[0].filled)
    is_named = all(map(is_field_name, row.filled))
    if divides:
        return bool(over_values or is_marked or is_named or not at(row, 0).text or at(row, 0) is at(above, 0))
    if fills_gaps:
        return bool(is_marked or is_named or len(over_values) > 1 or (over_values and repeats))
    return len(over_values) == len(filled) and not at(row, 0).text and bool(at(body[0], 0).text)


def starts_with_groups(rows: Sequence[Row]) -> bool:
    return _has_units_between(rows) or (len(rows) > 2 and _continues_header(rows[0], rows[1], rows[2 : SAMPLE + 2]))
