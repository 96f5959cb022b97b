"""Brings what people did to earlier drafts into a fresh one."""

from dataclasses import dataclass, field
from uuid import UUID

from loomworks.text import counted
from rooms.manifestation.organising.material import Note
from rooms.memory.succession import successors
from rooms.shaping.composing.corrections import Correction
from rooms.shaping.composing.edits import INCLUDED, Earlier, Wording, carry_edits
from rooms.shaping.composing.parts import Piece
from rooms.shaping.composing.removals import keep_removed
from rooms.shaping.composing.selecting import Words
from rooms.shaping.models import Shape
from rooms.shaping.selectors.content import pieces_of
from rooms.shaping.selectors.removals import omissions_of, removals_before, with_successors


@dataclass
class Edited:
    pieces: list[Piece]
    composed: dict[str, Wording] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


def with_peoples_work(shape: Shape, pieces: list[Piece], usable: list[Note]) -> Edited:
    """It also sets `shape.set_aside`."""
    edited = _with_edits(shape, shape.follows, pieces, usable) if shape.follows else Edited(pieces)
    edited.pieces = _with_removals(shape, edited.pieces, usable)
    if removed := sum(piece.removed for piece in edited.pieces):
        edited.notices.append(f"Kept out {counted(removed, 'block')} that a person removed from an earlier draft.")
    return edited


def _with_edits(shape: Shape, follows: Shape, pieces: list[Piece], usable: list[Note]) -> Edited:
    rewritten = follows.blocks.filter(origin="person").values_list("key", "id", "composed")
    composed = {key: [(name, text) for name, text in wording] for key, _, wording in rewritten if wording}
    unwanted = Words(with_successors(shape, omissions_of(shape)))
    left_out = {note.id for note in usable if unwanted.match(note)} if unwanted else set()
    old = [each for each in pieces_of(follows) if not (each.key.startswith(INCLUDED) and left_out & {*each.note_ids})]
    earlier = Earlier(old, composed, _corrections(follows, usable))
    carried = carry_edits(earlier, pieces, {note.version_id for note in usable})

    ids = {key: str(block_id) for key, block_id, _ in rewritten}
    waiting = [{"block": ids[key], "key": key, "replaces": True} for key in carried.set_aside]
    # Whoever confirmed that draft chose to do without those that it still offered.
    waiting += [] if follows.confirmed_at else follows.set_aside
    shape.set_aside = []
    for each in waiting:
        key, is_twin = carried.places.get(str(each["key"]), ("", False))
        shape.set_aside.append({"block": each["block"], "key": key, "replaces": is_twin and each["replaces"]})
    notices = [f"Carried {counted(carried.kept, 'edit')} over from {follows.address}."] if carried.kept else []
    return Edited(_without_empty_annex(carried.pieces), carried.composed, notices)


def _without_empty_annex(pieces: list[Piece]) -> list[Piece]:
    """The heading over the notes that people put back goes with the last of them."""
    if any(piece.key.startswith(INCLUDED) and piece.kind not in ("heading", "row") for piece in pieces):
        return pieces
    return [piece for piece in pieces if not (piece.key.startswith(INCLUDED) and piece.origin == "system")]


def _corrections(follows: Shape, usable: list[Note]) -> dict[UUID, Correction]:
    ended = follows.citations.filter(version__status__ended_position__isnull=False)
    rows = list(ended.values_list("version_id", "assertion_id", "version__text__body").distinct())
    last, notes = successors(follows.engagement) if rows else {}, {note.id: note for note in usable}
    return {
        version_id: Correction(text, note.text, note.version_id)
        for version_id, note_id, text in rows
        if (note := notes.get(last.get(note_id, note_id))) and note.version_id != version_id
    }


def _with_removals(shape: Shape, pieces: list[Piece], notes: list[Note]) -> list[Piece]:
    if not (removals := removals_before(shape)):
        return pieces
    versions = {note.version_id: note.id for note in notes}
    for removal in removals:
        versions.update(zip(removal.block.version_ids, removal.block.note_ids, strict=True))
    last = successors(shape.engagement)
    return keep_removed(pieces, removals, {version: last.get(note, note) for version, note in versions.items()})
