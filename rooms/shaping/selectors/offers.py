"""What a review offers to put in a draft: the notes that were left out, and the edits that could not be carried."""

from dataclasses import dataclass
from uuid import UUID

from loomworks.record.models import ERASED_MARK
from rooms.manifestation.organising.material import Note
from rooms.manifestation.selectors.material import notes_from
from rooms.memory.models import AssertionVersion, State
from rooms.memory.room.diff import Run, word_diff
from rooms.shaping.composing.statements import tidy
from rooms.shaping.composing.veil import Veil
from rooms.shaping.models import Block, Omission, Shape
from rooms.shaping.selectors.internal import veil_of


@dataclass(frozen=True)
class LeftOut:
    note: Note
    reason: Omission

    @property
    def words(self) -> str:
        return tidy(self.note.text)


@dataclass(frozen=True)
class SetAside:
    """An edit to an earlier draft."""

    edit: Block
    # The block that it would replace, or else follow. With none it would go at the top.
    beside: Block | None
    replaces: bool

    @property
    def runs(self) -> list[Run]:
        """What keeping it would change."""
        return word_diff(self.beside.text if self.beside and self.replaces else "", self.edit.text)


def left_out_numbers(shape: Shape) -> dict[int, Omission]:
    """Likeliest first, without those that have been put in since."""
    reasons = {number: why for why in Omission for number in shape.passed_over.get(why.value, ())}
    cited = set(shape.citations.filter(display_number__in=reasons).values_list("display_number", flat=True))
    return {number: why for number, why in reasons.items() if number not in cited}


def left_out_of(shape: Shape) -> list[LeftOut]:
    """Only those that still stand, and that its reader may see today."""
    if not (reasons := left_out_numbers(shape)):
        return []
    pinned = shape.manifestation.placements.filter(assertion__display_number__in=reasons).values("version_id")
    standing = AssertionVersion.objects.filter(id__in=pinned, status__state=State.COMMITTED)
    hidden = {note.id for note in readers_veil(shape).notes}
    notes = {note.number: note for note in notes_from(standing) if note.id not in hidden}
    return [LeftOut(notes[number], why) for number, why in reasons.items() if number in notes]


def set_aside_in(shape: Shape) -> list[SetAside]:
    """Without any that rests on an erased note, or on one that its reader may not see."""
    if not shape.set_aside:
        return []
    edits = Block.objects.filter(engagement=shape.engagement_id, id__in=[each["block"] for each in shape.set_aside])
    found = edits.select_related("author", "shape").prefetch_related("citations__assertion__source").in_bulk()
    places = {block.key: block for block in shape.blocks.filter(key__in=[each["key"] for each in shape.set_aside])}
    hidden = {note.id for note in readers_veil(shape).notes}

    def may_be_offered(edit: Block) -> bool:
        notes = [citation.assertion for citation in edit.citations.all()]
        is_secret = shape.for_outside_reader and any(note.is_internal or note.id in hidden for note in notes)
        return not is_secret and edit.text != ERASED_MARK

    return [
        SetAside(edit, places.get(each["key"]), each["replaces"] and each["key"] in places)
        for each in shape.set_aside
        if (edit := found.get(UUID(each["block"]))) and may_be_offered(edit)
    ]


def readers_veil(shape: Shape) -> Veil:
    return veil_of(shape) if shape.for_outside_reader else Veil()
