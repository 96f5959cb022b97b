"""Recognise a table from cells that line up under a first row."""

from itertools import pairwise

from rooms.memory.uploads.readers.pdf.hyphens import Joiner
from rooms.memory.uploads.readers.pdf.lines import Line, Segment
from rooms.memory.uploads.readers.tables import Row


def table_at(lines: list[Line], start: int, joiner: Joiner) -> tuple[list[Row], int]:
    """The rows of a table whose header is this line, and the index of the line after it. No rows if there is none."""
    columns = lines[start].segments
    if len(columns) < 2:
        return [], start
    rows: list[tuple[int, list[list[str]]]] = []  # The first line of each row, and the lines of each of its cells.
    last_column, end = len(columns), start
    while end < len(lines):
        line = lines[end]
        segments = [cell for segment in line.segments for cell in _cells(segment, line, columns)]
        places = [_column(segment, columns) for segment in segments]
        drop = lines[end - 1].baseline - line.baseline if end > start and lines[end - 1].page == line.page else 0
        if -1 in places or line.face.size > lines[start].face.size + 1 or drop > 5 * line.face.size:
            break
        # Cells are written one after another, so going back to the left starts a row.
        if not rows or places[0] < last_column:
            rows.append((end, [[] for _ in columns]))
        elif last_column == 0 and drop > 1.7 * line.face.size:
            break
        for place, segment in zip(places, segments, strict=True):
            rows[-1][1][place].append(segment.text)
        last_column, end = places[-1], end + 1
    while rows and sum(map(bool, rows[-1][1])) < 2:
        end = rows.pop()[0]
    if len(rows) < 2:
        return [], start
    return [
        Row(f"page {lines[first].page}", [joiner.join(cell) if cell else "" for cell in cells]) for first, cells in rows
    ], end


def _cells(segment: Segment, line: Line, columns: list[Segment]) -> list[Segment]:
    """Tightly set cells are no further apart than words, but each starts exactly under its column's name."""
    edges = [name.left for name in columns if segment.left + 1 < name.left < segment.right]
    words = [word for word in line.words if segment.left <= word.left < segment.right] if edges else []
    cuts = [index for index, word in enumerate(words) if any(abs(word.left - edge) < 0.3 for edge in edges)]
    if not edges or len(cuts) != len(edges) or not cuts[0]:
        return [segment]
    runs = [words[start:end] for start, end in pairwise([0, *cuts, len(words)])]
    return [Segment(" ".join(word.text for word in run), run[0].left, run[-1].right) for run in runs]


def _column(segment: Segment, columns: list[Segment]) -> int:
    """The column that a segment stands under, or -1 when it runs across several."""
    under = [index for index, name in enumerate(columns) if segment.left < name.right and name.left < segment.right]
    if len(under) > 1:
        return -1
    if under:
        return under[0]
    distances = [max(name.left - segment.right, segment.left - name.right) for name in columns]
    return distances.index(min(distances))
