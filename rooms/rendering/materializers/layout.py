"""Structure that every format needs: nested lists, table proportions and the source notes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from loomworks.language.words import without_links
from rooms.rendering.materializers.document import Block, CitedNote, Row
from rooms.rendering.materializers.text import after_any_script, citation, reads_right_to_left

DEEPEST_LIST = 5
DEEPEST_HEADING = 4
MOST_COLUMNS_ON_PAPER = 7
PARAGRAPH_CELL = 100  # characters, on average
CITATION_ROOM = 5  # characters, in a table's last column
SOURCE_LINE = 68  # characters
SOURCES_TITLE = "Sources"
SOURCES_INTRODUCTION = "Each number marked # is a note that a person confirmed in the project’s record."
LINEAGE_TITLE = "About this document"
_LABEL = re.compile(r"[\w’'&/-]{1,20}(?: [\w’'&/-]{1,20}){0,4}:(?= )")


@dataclass(slots=True)
class Item:
    block: Block
    children: list["ItemList"] = field(default_factory=list)


@dataclass(slots=True)
class ItemList:
    ordered: bool
    items: list[Item] = field(default_factory=list)

    def labelled(self) -> list[tuple[str, str, Item]]:
        """Each item as (label, rest, item). When most open with "A few words:", those words are set apart."""
        found = [_LABEL.match(item.block.text) for item in self.items]
        most = len(found) > 1 and sum(map(bool, found)) >= 0.7 * len(found)
        labels = [match.group() if match and most else "" for match in found]
        return [(label, item.block.text[len(label) :], item) for label, item in zip(labels, self.items, strict=True)]


def arrange(blocks: Sequence[Block]) -> Iterator[tuple[int, Block | ItemList]]:
    """The blocks with their indexes: runs of items as nested lists, and headings that skip no level."""
    level = 0
    for is_item, run in groupby(enumerate(blocks), key=lambda pair: pair[1].kind == "item"):
        if is_item:
            items = list(run)
            yield from ((items[0][0], each) for each in _nest(block for _, block in items))
            continue
        for at, block in run:
            if block.kind == "heading":
                level = max(1, min(block.level, level + 1, DEEPEST_HEADING))
                yield at, replace(block, level=level)
            elif block.kind != "table":
                yield at, block
            elif block.rows:
                yield at, _rectangular(block)


def _nest(blocks: Iterable[Block]) -> list[ItemList]:
    top: list[ItemList] = []
    path: list[tuple[int, Item]] = []
    for block in blocks:
        while path and (path[-1][0] >= block.depth or len(path) >= DEEPEST_LIST):
            path.pop()
        siblings = path[-1][1].children if path else top
        if not siblings or siblings[-1].ordered != block.ordered:
            siblings.append(ItemList(block.ordered))
        siblings[-1].items.append(item := Item(block))
        path.append((block.depth, item))
    return top


def _rectangular(table: Block) -> Block:
    width = max(1, len(table.columns), *(len(row.cells) for row in table.rows))

    def padded(cells: tuple[str, ...]) -> tuple[str, ...]:
        return cells + ("",) * (width - len(cells))

    rows = tuple(replace(row, cells=padded(row.cells)) for row in table.rows)
    return replace(table, columns=padded(table.columns), rows=rows)


def fit_to_paper(table: Block) -> list[Block]:
    """A table too wide for a page becomes one two-column table for each of its rows."""
    if len(table.columns) <= MOST_COLUMNS_ON_PAPER:
        return [table]
    records = []
    for row in table.rows:
        first, *rest, last = zip(table.columns, row.cells, strict=True)
        rows = (*(Row(pair, links=row.links) for pair in rest), replace(row, cells=last))
        records.append(Block("table", columns=first, rows=rows))
    return records


def has_paragraphs(table: Block) -> bool:
    columns = zip(*(row.cells for row in table.rows), strict=True)
    return any(sum(len(without_links(cell)) for cell in cells) > PARAGRAPH_CELL * len(cells) for cells in columns)


def column_shares(table: Block, line_length: int = 92) -> list[float]:
    """Each column's share of the width: room for its longest word, then the rest by how much it holds."""
    columns = list(zip(table.columns, *(row.cells for row in table.rows), strict=True))
    columns = [tuple(map(without_links, cells)) for cells in columns]
    least = [4 + min(18, max((len(word) for cell in cells for word in cell.split()), default=1)) for cells in columns]
    full = [4 + max(map(len, cells)) for cells in columns]
    # Beside a paragraph a row is several lines deep anyway, so a date may take two and leave it the room.
    unbroken = 16 if has_paragraphs(table) else 22
    least = [max(word, min(whole, unbroken)) if whole <= 22 else word for word, whole in zip(least, full, strict=True)]
    least[-1] += CITATION_ROOM * any(row.notes for row in table.rows)
    usual = [4 + 2 * sum(map(len, cells)) // len(cells) for cells in columns]
    wanted = [max(0, min(whole, mean, 500) - word) for word, whole, mean in zip(least, full, usual, strict=True)]
    spare = max(0, line_length - sum(least))
    widths = [word + spare * want / max(1, sum(wanted)) for word, want in zip(least, wanted, strict=True)]
    return [width / sum(widths) for width in widths]


def is_right_to_left(part: Block | ItemList) -> bool:
    if isinstance(part, ItemList):
        return reads_right_to_left(item.block.text for item in part.items)
    return reads_right_to_left([part.text, *(cell for row in part.rows for cell in row.cells)])


@dataclass(frozen=True, slots=True)
class SourceLine:
    source: str
    numbers: tuple[int, ...]
    label: str  # Its note numbers, with their pages or sections.


@dataclass(frozen=True, slots=True)
class SourceGroup:
    """The sources whose cited notes share an author and a confirmation."""

    credit: str
    lines: tuple[SourceLine, ...]


def source_groups(cited: Sequence[CitedNote]) -> list[SourceGroup]:
    credits: dict[str, dict[str, list[CitedNote]]] = {}
    for note in sorted(cited, key=lambda note: (note.source, note.number)):
        credits.setdefault(_credit(note), {}).setdefault(note.source, []).append(note)
    return [
        SourceGroup(credit, tuple(_source_line(source, notes) for source, notes in sources.items()))
        for credit, sources in credits.items()
    ]


def _source_line(source: str, notes: list[CitedNote]) -> SourceLine:
    """Pages are always given, since a reader cannot search paper. Sections are while they fit on the line."""
    places: dict[str, list[int]] = {}
    for note in notes:
        places.setdefault(note.place, []).append(note.number)
    numbers = tuple(note.number for note in notes)
    label = "; ".join(citation(own) + f" ({place})" * bool(place) for place, own in places.items())
    fits = len(source) + len(label) <= SOURCE_LINE or any(place.startswith("page") for place in places)
    return SourceLine(source, numbers, label if fits else citation(numbers))


def _credit(note: CitedNote) -> str:
    if note.added_by == note.confirmed_by:
        return f"Added and confirmed by {after_any_script(note.added_by)}, {note.confirmed_on}."
    arrival = f"Emailed by {note.mailed_by}" if note.mailed_by else f"Added by {note.added_by}"
    return f"{arrival}; confirmed by {note.confirmed_by} on {note.confirmed_on}."
