"""A draft's blocks as plain values: for the materializers, for carrying edits, and for diffs."""

from collections import defaultdict
from dataclasses import dataclass, field
from uuid import UUID

from loomworks.errors import Conflict
from rooms.manifestation.selectors.material import digest
from rooms.shaping.composing.diffs import BlockChange, changes_between
from rooms.shaping.composing.parts import Piece
from rooms.shaping.models import Block, Shape
from rooms.shaping.selectors import blocks_of

PIECE_COLUMNS = ("kind", "text", "level", "ordered", "origin", "author_id", "removed", "moved", "key")


@dataclass(frozen=True)
class Cited:
    display_number: int
    assertion_id: UUID
    version_id: UUID


@dataclass
class Part:
    """One block as a reader meets it. Rows are gathered into a part of kind "table"."""

    id: UUID
    kind: str
    text: str = ""
    level: int = 0  # A heading's, from 1, or an item's depth, from 0.
    ordered: bool = False
    author: str = ""  # The person who wrote or edited it in review.
    notes: list[Cited] = field(default_factory=list)
    columns: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    rows: list["Part"] = field(default_factory=list)


def read_parts(shape: Shape, *, limit: int | None = None) -> list[Part]:
    """Two queries. `limit` reads only the opening blocks."""
    blocks = list(blocks_of(shape).filter(removed=False)[:limit])
    cited = _cited(shape, blocks[-1].place if limit and blocks else None)
    parts: list[Part] = []
    for block in blocks:
        author = block.author.name if block.author else ""
        columns, cells = tuple(block.columns), tuple(block.cells)
        part = Part(
            block.id, block.kind, block.text, block.level, block.ordered, author, cited[block.id], columns, cells
        )
        if block.kind != Block.Kind.ROW:
            parts.append(part)
        elif parts and parts[-1].kind == "table" and parts[-1].columns == columns:
            parts[-1].rows.append(part)
        else:
            parts.append(Part(block.id, "table", columns=columns, rows=[part]))
    return parts


def pieces_of(shape: Shape) -> list[Piece]:
    cited = _cited(shape)
    return [
        Piece(
            **{column: row[column] for column in PIECE_COLUMNS},
            columns=tuple(row["columns"]),
            cells=tuple(row["cells"]),
            version_ids=tuple(each.version_id for each in cited[row["id"]]),
            note_ids=tuple(each.assertion_id for each in cited[row["id"]]),
        )
        for row in blocks_of(shape).values("id", "columns", "cells", *PIECE_COLUMNS)
    ]


def changes_since(earlier: Shape, shape: Shape) -> list[BlockChange]:
    if not (earlier.is_drafted and shape.is_drafted):
        raise Conflict("Only drafts that have been written can be compared.", code="wrong_state")
    retitled = [BlockChange("changed", "", "title", earlier.title, shape.title)] if earlier.title != shape.title else []
    return retitled + changes_between(pieces_of(earlier), pieces_of(shape))


def content_digest(shape: Shape) -> str:
    blocks = shape.blocks.order_by("place").values_list("id", "columns", "cells", *PIECE_COLUMNS)
    cited = shape.citations.values_list("block_id", "assertion_id", "version_id", "display_number")
    return digest([shape.title, list(blocks), sorted(cited)])


def _cited(shape: Shape, last_place: int | None = None) -> dict[UUID, list[Cited]]:
    citations = shape.citations.all() if last_place is None else shape.citations.filter(block__place__lte=last_place)
    found: dict[UUID, list[Cited]] = defaultdict(list)
    rows = citations.order_by("display_number").values_list("block_id", "display_number", "assertion_id", "version_id")
    for block_id, number, assertion_id, version_id in rows:
        found[block_id].append(Cited(number, assertion_id, version_id))
    return found
