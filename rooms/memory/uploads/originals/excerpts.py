"""The part of an original that some of its passages came from: pages, lines of text, and rows of tables."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby
from uuid import UUID

from loomworks.errors import NotFound
from rooms.memory.uploads.models import IN_THE_FILE, Change, Upload
from rooms.memory.uploads.originals.alignment import align
from rooms.memory.uploads.originals.pages import pages_in
from rooms.memory.uploads.readers.blocks import Grid, Source, UnreadableFile
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.formats import original_of
from rooms.memory.uploads.selectors import as_passage, original_bytes, passages_of

MOST_PLACES = 200
LINES_BETWEEN = 12  # What lies between two passages is in no note, which is just what a reviewer should see.
HEADER_ROWS = 4
WRITTEN_BY_HAND = ("text", "markdown", "rst", "transcript")
_READING = threading.Lock()  # A page asks for several excerpts at once, and one reading serves them all.


@dataclass(frozen=True)
class Line:
    text: str = ""
    cells: list[str] = field(default_factory=list)
    row: int = 0  # Its number in its table.
    table_start: int | None = None  # The index of its table's first line.
    page: int = 0


@dataclass(frozen=True)
class ShownLine:
    line: Line
    note_ids: list[UUID]
    follows_gap: bool = False


@dataclass(frozen=True)
class Run:
    """Consecutive lines of text, rows of one table, or pages."""

    kind: str
    lines: list[ShownLine]


@dataclass(frozen=True)
class Layout:
    lines: list[Line]
    spans: dict[int, range]  # Each place's lines.
    noted: frozenset[int]


def excerpt(upload: Upload, places: Iterable[int]) -> list[Run]:
    if not upload.original:
        raise NotFound("The original of this file was erased.", code="erased")
    rows = upload.passages.filter(place__in=sorted(places)[:MOST_PLACES], change__in=(*IN_THE_FILE, Change.FACT))
    found = list(rows.values_list("place", "version__assertion", "version__assertion__locator"))
    notes: dict[int, list[UUID]] = defaultdict(list)
    if upload.format == "pdf":
        for _, note, locator in found:
            for page in pages_in(locator):
                notes[page].append(note)
        return [Run("pages", [ShownLine(Line(page=page), notes[page]) for page in sorted(notes)])] if notes else []
    with _READING:
        layout = _layout(upload, upload.read_at)
    shown: set[int] = set()
    for place, note, _ in found:
        if (span := layout.spans.get(place)) is not None:
            shown.update(_with_context(layout, span))
            for index in span:
                notes[index].append(note)
    order = sorted(shown)
    lines = [
        ShownLine(layout.lines[index], notes[index], follows_gap=at > 0 and order[at - 1] != index - 1)
        for at, index in enumerate(order)
    ]
    runs = groupby(lines, lambda each: each.line.table_start)
    return [Run("text" if table is None else "table", list(run)) for table, run in runs]


def _with_context(layout: Layout, span: range) -> Iterable[int]:
    """Its lines, those before it that are in no note, its table's top rows, and whatever ends the file."""
    start, stop, count = span.start, span.stop if span else span.start + 1, len(layout.lines)
    while start > max(0, span.start - LINES_BETWEEN) and start - 1 not in layout.noted:
        start -= 1
    if count - stop <= LINES_BETWEEN and layout.noted.isdisjoint(range(stop, count)):
        stop = count
    yield from range(start, min(stop, count))
    if span and (top := layout.lines[span.start].table_start) is not None:
        yield top
        for index in range(top + 1, min(top + HEADER_ROWS, span.start)):
            if index in layout.noted:
                break
            yield index


@lru_cache(maxsize=2)
def _layout(upload: Upload, read_at: object) -> Layout:
    """`read_at` is only part of the cache's key: an upload that is read again has other passages."""
    try:
        parts = _parts(upload)
    except UnreadableFile as error:
        raise NotFound(f"The original cannot be shown. {error}") from None
    lines: list[Line] = []
    for part in parts:
        if isinstance(part, str):
            lines.append(Line(part if upload.format in WRITTEN_BY_HAND else part.strip()))
            continue
        lines += [Line(part.title)] if part.title else []
        top, width = len(lines), max(map(len, part.rows), default=0)
        for number, cells in enumerate(part.rows, part.first_row):
            lines.append(Line(cells=[*cells, *[""] * (width - len(cells))], row=number, table_start=top))
    rows = list(passages_of(upload).filter(change__in=IN_THE_FILE))
    found = align([line.text or " ".join(line.cells) for line in lines], [as_passage(row.version) for row in rows])
    spans = dict(zip((row.place for row in rows), found, strict=True))
    return Layout(lines, spans, frozenset(index for span in spans.values() for index in span))


def _parts(upload: Upload) -> list[str | Grid]:
    """A text file is shown line for line, marks and all, so that no reader stands between it and the reviewer."""
    data = original_bytes(upload)
    if upload.format not in WRITTEN_BY_HAND:
        return original_of(name=upload.name, data=data)
    parts: list[str | Grid] = []
    for is_table, run in groupby(text_of(Source(upload.name, data)).splitlines(), lambda line: line.startswith("|")):
        lines = [line.rstrip() for line in run if line.strip()]
        if is_table and upload.format == "markdown":
            rows = [
                re.split(r"(?<!\\)\|", line.removeprefix("|").removesuffix("|")) for line in lines if line.strip("|-: ")
            ]
            parts.append(Grid("", [[cell.strip() for cell in row] for row in rows]))
        else:
            parts += lines
    return parts
