"""What differs between two drafts, block by block."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

from rooms.memory.room.diff import Run, word_diff
from rooms.shaping.composing.parts import Piece


@dataclass(frozen=True)
class BlockChange:
    change: Literal["added", "removed", "changed"]
    section: str
    kind: str
    old: str = ""
    new: str = ""

    @property
    def runs(self) -> list[Run]:
        return word_diff(self.old, self.new)


def changes_between(old: list[Piece], new: list[Piece]) -> list[BlockChange]:
    old, new = ([piece for piece in pieces if not piece.removed] for pieces in (old, new))
    old_sections, new_sections = _sections(old), _sections(new)
    matcher = SequenceMatcher(None, [(p.kind, p.text) for p in old], [(p.kind, p.text) for p in new])
    changes: list[BlockChange] = []
    for tag, i, j, k, m in matcher.get_opcodes():
        if tag == "equal":
            continue
        # A block with the same key, or on the same notes, is the same block reworded.
        twin = {mark: at for at in range(i, j) for mark in _marks(old[at])}
        paired: set[int] = set()
        arrived = []
        for at in range(k, m):
            was = next((twin[mark] for mark in _marks(new[at]) if mark in twin and twin[mark] not in paired), None)
            if was is None:
                arrived.append(BlockChange("added", new_sections[at], new[at].kind, new=new[at].text))
            else:
                paired.add(was)
                arrived.append(BlockChange("changed", new_sections[at], new[at].kind, old[was].text, new[at].text))
        gone = [at for at in range(i, j) if at not in paired]
        changes += [BlockChange("removed", old_sections[at], old[at].kind, old=old[at].text) for at in gone] + arrived
    return changes


def _marks(piece: Piece) -> list[object]:
    return [piece.key, frozenset(piece.note_ids)] if piece.note_ids else [piece.key]


def _sections(pieces: list[Piece]) -> list[str]:
    titles = [""]
    for piece in pieces:
        titles.append(piece.text if piece.kind == "heading" else titles[-1])
    return titles[1:]
