"""Finds the blocks of an earlier draft in a fresh one."""

from collections import defaultdict
from uuid import UUID

from rooms.shaping.composing.corrections import words_in
from rooms.shaping.composing.parts import Piece

ALIKE = 0.3
MOST_RIVALS = 50


def find_twins(earlier: list[Piece], fresh: list[Piece]) -> dict[str, int]:
    """By key, the place of the same block, or else of one with the same words, or the likest on the same notes.

    The earlier blocks have the words that they were composed with, and the note versions that now stand.
    """
    by_key = {piece.key: at for at, piece in enumerate(fresh)}
    twins = {piece.key: by_key[piece.key] for piece in earlier if piece.key in by_key}
    taken = set(twins.values())
    free: dict[UUID | str | tuple[str, str], list[int]] = defaultdict(list)
    for at, piece in enumerate(fresh):
        for mark in _marks(piece) if at not in taken else ():
            free[mark].append(at)
    pairs = [
        (-score, order, at)
        for order, piece in enumerate(earlier)
        if piece.key not in twins
        for at in {at for mark in _marks(piece) for at in free.get(mark, [])[:MOST_RIVALS]}
        if (score := _score(piece, fresh[at])) >= ALIKE
    ]
    for _, order, at in sorted(pairs):
        if earlier[order].key not in twins and at not in taken:
            twins[earlier[order].key] = at
            taken.add(at)
    return twins


def _marks(piece: Piece) -> list[UUID | str | tuple[str, str]]:
    """A summary rests on no note, and is looked for among the others of its kind. A heading must be the same."""
    loose = [piece.kind] if not piece.version_ids and piece.kind == "paragraph" else []
    return [(piece.kind, piece.text), *piece.version_ids, *loose]


def _score(old: Piece, new: Piece) -> float:
    ours, theirs = (words_in(piece.text) or {piece.text} for piece in (old, new))
    same_notes = bool(old.version_ids) and set(old.version_ids) == set(new.version_ids)
    return len(ours & theirs) / len(ours | theirs) + ALIKE * same_notes + 0.05 * (old.kind == new.kind)
