"""Which sentences of a draft have been overtaken by a correction or a withdrawal."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from rooms.memory.models import CORRECTIONS, AssertionVersion, State
from rooms.memory.room.diff import Run, word_diff
from rooms.shaping.composing.corrections import Correction, with_spaces
from rooms.shaping.models import Block


@dataclass(frozen=True)
class Flags:
    # A row's cells, or any other block's sentences, each with whether it is touched.
    passages: list[tuple[str, bool]]
    # By number, how each corrected note has changed.
    changes: list[tuple[int, list[Run]]]

    @property
    def touched(self) -> list[str]:
        return [text.strip() for text, is_touched in self.passages if is_touched]


def flags_of(blocks: Sequence[Block]) -> dict[UUID, Flags]:
    """For those of `blocks_with_notes` that rest on a note which has changed."""
    ended = {
        block.id: own
        for block in blocks
        if (own := [each for each in block.citations.all() if each.version.state in CORRECTIONS])
    }
    notes = {citation.assertion_id for own in ended.values() for citation in own}
    standing = AssertionVersion.objects.filter(assertion__in=notes, status__state=State.COMMITTED)
    now = dict(standing.values_list("assertion_id", "text__body"))
    found = {}
    for block in (each for each in blocks if each.id in ended):
        corrections = {
            each.display_number: Correction(each.version.content, now.get(each.assertion_id, ""))
            for each in ended[block.id]
        }
        is_baseless = len(corrections) == len(block.citations.all()) and not any(c.new for c in corrections.values())
        found[block.id] = Flags(
            [
                (text, is_baseless or any(correction.touches(text) for correction in corrections.values()))
                for text in block.cells or with_spaces(block.text)
            ],
            [(number, word_diff(each.old, each.new)) for number, each in corrections.items() if each.new],
        )
    return found
