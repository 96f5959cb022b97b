"""Structure that every format needs: nested lists, table proportions and the source notes."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from rooms.rendering.materializers.document import Block, CitedNote, Row
from rooms.rendering.materializers.text import citation

DEEPEST_LIST = 5
DEEPEST_HEADING = 4
MOST_COLUMNS_ON_PAPER = 7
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
        rows = (*(Row(pair) for pair in rest), replace(row, cells=last))
        records.append(Block("table", columns=first, rows=rows))
    return records


def column_shares(table: Block, line_length: int = 92) -> list[float]:
    """Each column's share of the width: room for its longest word, then the rest by how much it holds."""
    columns = list(zip(table.columns, *(row.cells for row in table.rows), strict=True))
    least = [4 + min(18, max((len(word) for cell in cells for word in cell.split()), default=1)) for cells in columns]
    full = [4 + max(map(len, cells)) for cells in columns]
    least = [whole if whole <= 22 else word for word, whole in zip(least, full, strict=True)]
    wanted = [min(whole - word, 200) for word, whole in zip(least, full, strict=True)]
    spare = max(0, line_length - sum(least))
    widths = [word + spare * want / max(1, sum(wanted)) for word, want in zip(least, wanted, strict=True)]
    return [width / sum(widths) for width in widths]


@dataclass(frozen=True, slots=True)
class SourceEntry:
    numbers: tuple[int, ...]
    place: str

    @property
    def label(self) -> str:
        return citation(self.numbers)


@dataclass(frozen=True, slots=True)
class SourceGroup:
    """The cited notes that share a source, an author and a confirmation."""

    source: str
    credit: str
    entries: tuple[SourceEntry, ...]


def source_groups(cited: Sequence[CitedNote]) -> list[SourceGroup]:
    """A source that is cited by page or section has a group of its own. The others share one, with no name."""
    with_places = {note.source for note in cited if note.place}
    places: dict[tuple[str, str], dict[str, list[int]]] = {}
    for note in sorted(cited, key=lambda note: note.number):
        source, place = (note.source, note.place) if note.source in with_places else ("", note.source)
        places.setdefault((source, _credit(note)), {}).setdefault(place, []).append(note.number)
    return [
        SourceGroup(source, credit, tuple(SourceEntry(tuple(numbers), place) for place, numbers in entries.items()))
        for (source, credit), entries in places.items()
    ]


def _credit(note: CitedNote) -> str:
    if note.added_by == note.confirmed_by:
        return f"Added and confirmed by {note.added_by}, {note.confirmed_on}."
    return f"Added by {note.added_by}; confirmed by {note.confirmed_by} on {note.confirmed_on}."
