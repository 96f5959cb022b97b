"""What a person removed from a document stays removed, however its notes are corrected, replaced or set out."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from uuid import UUID

from rooms.manifestation.organising.words import stems
from rooms.shaping.composing.parts import Piece


@dataclass
class Removal:
    """The last thing that a person did to a block: remove it, or restore it."""

    block: Piece
    # The other blocks of its draft that rest on the same notes, such as a list's lead-in.
    beside: list[Piece]


def keep_removed(pieces: list[Piece], removals: list[Removal], facts: Mapping[UUID, UUID]) -> list[Piece]:
    """`removals` are oldest first. `facts` gives, for a note's version, the note that now stands for it."""
    about: dict[object, list[int]] = defaultdict(list)
    for turn, removal in enumerate(removals):
        for mark in (removal.block.key, *map(facts.get, removal.block.version_ids)):
            about[mark].append(turn)

    def was_removed(piece: Piece) -> bool:
        # What a person wrote about a note is not the block that was removed from it.
        rests_on = () if piece.origin == "person" else piece.version_ids
        turns = {turn for mark in (piece.key, *map(facts.get, rests_on)) for turn in about.get(mark, ())}
        acts = (removals[turn] for turn in sorted(turns, reverse=True))
        return next((act.block.removed for act in acts if _continues(piece, act)), False)

    return [replace(piece, removed=True) if not piece.removed and was_removed(piece) else piece for piece in pieces]


def _continues(piece: Piece, removal: Removal) -> bool:
    """Whether a piece that rests on a block's notes is that block again, and not another part of the same notes."""
    if piece.key == removal.block.key:
        return True
    alike = _likeness(piece, removal.block)
    if not alike and set(piece.version_ids) == set(removal.block.version_ids):
        return False
    return all(alike >= _likeness(piece, other) for other in removal.beside)


def _likeness(one: Piece, other: Piece) -> float:
    ours, theirs = (set(stems(piece.text)) or {piece.text} for piece in (one, other))
    return len(ours & theirs) / len(ours | theirs)
