"""Carries a person's edits into a fresh draft, wherever the notes beneath them are unchanged."""

from collections import defaultdict
from dataclasses import dataclass, replace
from uuid import UUID

from rooms.shaping.composing.parts import Piece

# The start of the key of a block that a person added.
ADDED = "added-"


@dataclass
class Carried:
    pieces: list[Piece]
    kept: int
    lost: int


def carry_edits(earlier: list[Piece], fresh: list[Piece], usable: set[UUID]) -> Carried:
    """`usable` holds the note versions that the fresh draft may rest on."""
    twins = _twins(earlier, fresh)
    result: list[Piece | None] = list(fresh)
    inserted: dict[int, list[Piece]] = defaultdict(list)
    anchor = -1
    kept = lost = 0
    for old in earlier:
        at = twins.get(old.key)
        if not (old.origin == "person" or old.removed or old.moved):
            anchor = anchor if at is None else at
            continue
        added = old.key.startswith(ADDED)
        if not usable.issuperset(old.version_ids) or (at is None and not added):
            lost += old.origin == "person" and not old.removed
            continue
        kept += 1
        piece = (
            old if at is None or old.origin == "person" else replace(fresh[at], removed=old.removed, moved=old.moved)
        )
        if at is None or old.moved:
            inserted[anchor].append(piece)
            if at is not None:
                result[at] = None
        else:
            result[at] = piece
            anchor = at
    pieces = inserted[-1] + [each for at, piece in enumerate(result) for each in (piece, *inserted.get(at, ())) if each]
    return Carried(pieces, kept, lost)


def _twins(earlier: list[Piece], fresh: list[Piece]) -> dict[str, int]:
    """Where each earlier block is in the fresh draft: the same block, or else one that rests on the same notes."""
    by_key = {piece.key: at for at, piece in enumerate(fresh)}
    twins = {piece.key: by_key[piece.key] for piece in earlier if piece.key in by_key}
    taken = set(twins.values())
    free: dict[frozenset[UUID], list[int]] = defaultdict(list)
    for at, piece in enumerate(fresh):
        if piece.version_ids and at not in taken:
            free[frozenset(piece.version_ids)].append(at)
    for piece in earlier:
        if (
            piece.key not in twins
            and not piece.key.startswith(ADDED)
            and (same := free.get(frozenset(piece.version_ids)))
        ):
            twins[piece.key] = same.pop(0)
    return twins
