"""Recognise a table from cells that line up under a first row."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from rooms.memory.uploads.readers.blocks import Cell, Row
from rooms.memory.uploads.readers.grids import EMPTY
from rooms.memory.uploads.readers.notes.headers import kind_of
from rooms.memory.uploads.readers.pdf.hyphens import Joiner
from rooms.memory.uploads.readers.pdf.lines import Line, Segment

WRAPPED_NAMES = 30  # Lines that a first row may take.


def table_at(lines: list[Line], start: int, joiner: Joiner) -> tuple[list[Row], int]:
    """The rows of a table that starts at this line, and the index of the line after it. No rows if there is none."""
    if len(lines[start].segments) < 2:
        return [], start
    if len(first := lines[start].segments) > 2 and all(each.text.endswith(":") for each in first[::2]):
        rows, end = _rows_under(lines, start, joiner, least=1)
        if rows:  # A form, of which one line is enough.
            return rows, end
    # A header can have fewer cells than the rows: a corner is empty, or a name stands over several columns.
    widest = start
    for index in range(start + 1, min(start + 3, len(lines))):
        above, line = lines[index - 1 : index + 1]
        if len(line.segments) < 2 or not 0 < above.baseline - line.baseline < 3.5 * line.face.size:
            break
        kinds = {kind_of(segment.text) for segment in above.segments}
        dates_columns = kinds == {"date"} and above.left > line.segments[0].right
        if kinds & {"figure", "date", "time"} and not dates_columns:
            break
        widest = index if len(line.segments) > len(lines[widest].segments) else widest
    if widest > start:
        rows, end = _rows_under(lines, widest, joiner, least=1)
        columns = lines[widest].segments
        if rows and (top := _header_rows(lines[start:widest], columns, rows[0])):
            return top + rows, end
    return _rows_under(lines, start, joiner, least=2)


def _header_rows(lines: list[Line], columns: Sequence[Segment], first: Row) -> list[Row]:
    rows: list[Row] = []
    for line in lines[::-1]:
        cells = [EMPTY] * len(columns)
        made = {segment: Cell(segment.text, segment.bold) for segment in line.segments}
        places = {segment: _column(segment, columns) for segment in line.segments}
        beneath = (rows[0] if rows else first).cells
        # Only over a row of names can a cell be a group's.
        has_groups = not any(cell.text[-1:].isdigit() for cell in beneath) or bool(rows)
        groups = [
            each
            for each in line.segments
            if has_groups and (places[each] < 0 or (places[each] and beneath[places[each]].text))
        ]
        for index, column in enumerate(columns):
            own = [segment for segment in line.segments if places[segment] == index and segment not in groups]
            if len(own) > 1:
                return []
            if own:
                cells[index] = made[own[0]]
            elif groups and index and beneath[index].text:
                cells[index] = made[_group_over(column, groups, columns)]
        if not set(made.values()) <= set(cells):
            return []
        rows.insert(0, Row(f"page {line.page}", cells))
    return rows


def _group_over(column: Segment, groups: list[Segment], columns: Sequence[Segment]) -> Segment:
    """A group's name is set either flush with its first column or in the middle of them all."""
    if all(any(abs(group.left - each.left) < 1 for each in columns) for group in groups):
        return next((group for group in groups[::-1] if group.left < column.left + 1), groups[0])
    return min(groups, key=lambda group: abs(group.left + group.right - column.left - column.right))


def _columns_at(lines: list[Line], start: int) -> list[Segment]:
    """After a name that wraps, the first row carries on from a later line, further right and higher up."""
    columns = list(lines[start].segments)
    for above, line in pairwise(lines[start : start + WRAPPED_NAMES]):
        if line.page != above.page or line.right <= columns[-1].left or line.left < columns[0].right:
            break
        if line.left > columns[-1].right and 0 < line.baseline - above.baseline < 4 * line.face.size:
            columns += line.segments
    return columns


def _rows_under(lines: list[Line], start: int, joiner: Joiner, *, least: int) -> tuple[list[Row], int]:
    columns = _columns_at(lines, start)
    rows: list[tuple[int, list[list[Segment]]]] = []  # The first line of each row, and the lines of each of its cells.
    last_column, end = len(columns), start
    while end < len(lines):
        line = lines[end]
        segments = [cell for segment in line.segments for cell in _cells(segment, line, columns)]
        places = [_column(segment, columns) for segment in segments]
        drop = lines[end - 1].baseline - line.baseline if end > start and lines[end - 1].page == line.page else 0
        if -1 in places or line.face.size > lines[start].face.size + 1 or drop > 5 * line.face.size:
            break
        # Cells are written one after another, so going back to the left starts a row.
        if (
            len(segments) > len(columns)
            and places[0] == 0
            and any(kind_of(each.text) != "words" for each in lines[end - 1].segments)
        ):
            break  # A wider table follows.
        after_title = last_column == places[0] == 0 and places[-1] > 0 and not line.text[0].islower()
        if not rows or places[0] < last_column or after_title:
            rows.append((end, [[] for _ in columns]))
        elif last_column == 0 and drop > 1.7 * line.face.size:
            break
        for place, segment in zip(places, segments, strict=True):
            rows[-1][1][place].append(segment)
        last_column, end = places[-1], end + 1
    while rows and sum(map(bool, rows[-1][1])) < 2:
        end = rows.pop()[0]
    if len(rows) < least:
        return [], start
    firsts = [first for first, _ in rows]
    # From the lowest line of each row to the top of the next. One well above the usual step is a gap.
    steps = [
        min(line.baseline for line in lines[above:first]) - lines[first].baseline for above, first in pairwise(firsts)
    ]
    usual = max(median_low(steps or [0]), lines[start].face.size)
    table = []
    for (first, cells), step in zip(rows, [0, *steps], strict=True):
        table += [Row("", [])] if step > 1.4 * usual else []
        table.append(Row(f"page {lines[first].page}", [_cell(cell, joiner) for cell in cells]))
    return table, end


def _cell(segments: list[Segment], joiner: Joiner) -> Cell:
    return Cell(joiner.join([segment.text for segment in segments]), segments[0].bold) if segments else EMPTY


def _cells(segment: Segment, line: Line, columns: Sequence[Segment]) -> list[Segment]:
    """Tightly set cells are no further apart than words, but each starts exactly under its column's name."""
    edges = [name.left for name in columns if segment.left + 1 < name.left < segment.right]
    words = [word for word in line.words if segment.left <= word.left < segment.right] if edges else []
    cuts = [index for index, word in enumerate(words) if any(abs(word.left - edge) < 0.3 for edge in edges)]
    if not edges or len(cuts) != len(edges) or not cuts[0] or any(word.runs for word in words):
        return [segment]
    runs = [words[start:end] for start, end in pairwise([0, *cuts, len(words)])]
    return [Segment(" ".join(word.text for word in run), run[0].left, run[-1].right, segment.bold) for run in runs]


def _column(segment: Segment, columns: Sequence[Segment]) -> int:
    """The column that a segment stands under, or -1 when it runs across several."""
    under = [index for index, name in enumerate(columns) if segment.left < name.right and name.left < segment.right]
    if len(under) > 1:
        return -1
    if under:
        return under[0]
    distances = [max(name.left - segment.right, segment.left - name.right) for name in columns]
    return distances.index(min(distances))
