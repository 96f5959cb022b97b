"""A person's edits to a draft under review. Each is a new version, and its event keeps the words before and after."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any
from uuid import UUID, uuid4

from django.db.models import F

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.record.access import deciding
from loomworks.record.log import new_text
from loomworks.text import clean_line, clean_text
from rooms.memory.actions import NOTE_LIMIT
from rooms.memory.models import State
from rooms.shaping import events
from rooms.shaping.actions.sealing import seal
from rooms.shaping.composing.edits import ADDED, wording_of
from rooms.shaping.composing.parts import row_text
from rooms.shaping.decisions.seen import refuse_stale, refuse_unless_pending
from rooms.shaping.models import Block, Citation, Shape
from rooms.shaping.selectors import get_block, get_shape

Kind = Block.Kind
ADDABLE_KINDS = (Kind.PARAGRAPH, Kind.HEADING, Kind.ITEM, Kind.QUOTE, Kind.CODE)
MOST_NOTES = 100


@dataclass(frozen=True, kw_only=True)
class Seen:
    """Who is editing which draft, and the version of it that they saw."""

    engagement: Engagement
    actor: ActorRef
    shape_id: UUID
    version: int


def retitle_shape(seen: Seen, *, title: str) -> Shape:
    title = clean_line(title, name="The title", limit=300)
    with editing(seen) as shape:
        if title != shape.title:
            before, shape.title, shape.titled_by = shape.title, title, seen.actor.responsible
            record_edit(shape, seen, "retitled", None, before=before, after=title)
    return shape


def add_block(
    seen: Seen, *, text: str, kind: str = Kind.PARAGRAPH, after: UUID | None = None, notes: Sequence[int] = ()
) -> Block:
    """After another block, or else at the top. `notes` are the numbers of those that it rests on."""
    if kind not in ADDABLE_KINDS:
        raise Invalid(f"A new block is one of: {', '.join(ADDABLE_KINDS)}.")
    text = _clean(kind, text)
    with editing(seen) as shape:
        above = get_block(shape=shape, block_id=after) if after else None
        place = above.place + 1 if above else 0
        block = insert_block(shape, place, key=f"{ADDED}{uuid4().hex}", kind=kind, text=text)
        if kind == Kind.HEADING:
            section = shape.blocks.filter(kind=Kind.HEADING, removed=False, place__lt=place).order_by("place").last()
            block.level = section.level if section else 1
        elif above and above.kind == kind:
            block.level, block.ordered = above.level, above.ordered
        _credit(block, seen)
        cite(shape, block, notes)
        record_edit(shape, seen, "added", block, after=text)
    return block


def edit_block(
    seen: Seen,
    *,
    block_id: UUID,
    text: str | None = None,
    cells: Sequence[str] | None = None,
    notes: Sequence[int] | None = None,
) -> Block:
    """A row takes `cells`, and any other block `text`. Writing in a gap fills it."""
    with editing(seen) as shape:
        block = get_block(shape=shape, block_id=block_id)
        before, cited = block.text, {citation.display_number for citation in block.citations.all()}
        remember_composed(block)
        if block.kind == Kind.ROW and (text is not None or cells is not None):
            if cells is None or len(cells) != len(block.columns):
                raise Invalid(f"This is a table row. Give its {len(block.columns)} cells.")
            block.cells = [clean_text(cell, name="A cell", limit=NOTE_LIMIT, required=False) for cell in cells]
            block.text = clean_text(
                row_text(tuple(block.columns), tuple(block.cells)), name="The row", limit=2 * NOTE_LIMIT
            )
        elif cells is not None:
            raise Invalid("Only a table row has cells.")
        elif text is not None:
            block.text = _clean(block.kind, text)
        recited = notes is not None and set(notes) != cited
        if block.text != before or recited:
            if block.kind == Kind.GAP and block.text != before:
                block.kind = Kind.PARAGRAPH
            if notes is not None and cited.difference(notes):
                block.composed = []  # An erasure finds a note's words by its citation.
            _credit(block, seen)
            if notes is not None:
                Citation.objects.filter(block=block).exclude(display_number__in=notes).delete()
                cite(shape, block, [number for number in notes if number not in cited])
            record_edit(shape, seen, "edited", block, before=before, after=block.text)
    return block


def move_block(seen: Seen, *, block_id: UUID, place: int) -> Block:
    """To a place counted from 0."""
    with editing(seen) as shape:
        block = get_block(shape=shape, block_id=block_id)
        place = max(0, min(place, shape.block_count - 1))
        if place != block.place:
            shape.blocks.filter(place__gt=block.place, place__lte=place).update(place=F("place") - 1)
            shape.blocks.filter(place__lt=block.place, place__gte=place).update(place=F("place") + 1)
            block.place, block.moved = place, True
            block.save()
            record_edit(shape, seen, "moved", block)
    return block


def set_block_removed(seen: Seen, *, block_id: UUID, removed: bool) -> Block:
    with editing(seen) as shape:
        block = get_block(shape=shape, block_id=block_id)
        if block.removed != removed:
            block.removed = removed
            block.save()
            record_edit(shape, seen, "removed" if removed else "restored", block)
    return block


@contextmanager
def editing(seen: Seen) -> Iterator[Shape]:
    with deciding(engagement=seen.engagement, actor=seen.actor):
        shape = get_shape(engagement=seen.engagement, shape_id=seen.shape_id)
        refuse_unless_pending(shape, "edited")
        refuse_stale(shape, seen.version)
        yield shape


def insert_block(shape: Shape, place: int, **columns: Any) -> Block:
    shape.blocks.filter(place__gte=place).update(place=F("place") + 1)
    return shape.blocks.create(engagement=shape.engagement, place=place, **columns)


def remember_composed(block: Block) -> None:
    """Before a first rewording, so that a later draft can tell what the person changed from what its notes did."""
    if block.origin != Block.Origin.PERSON:
        block.composed = wording_of(block.kind, block.text, tuple(block.columns), tuple(block.cells))


def _clean(kind: str, text: str) -> str:
    if kind == Kind.HEADING:
        return clean_line(text, name="The heading", limit=300)
    return clean_text(text, name="The text", limit=NOTE_LIMIT)


def _credit(block: Block, seen: Seen) -> None:
    block.origin, block.author = Block.Origin.PERSON, seen.actor.responsible
    block.save()


def cite(shape: Shape, block: Block, numbers: Sequence[int]) -> None:
    if len(numbers) > MOST_NOTES:
        raise Invalid(f"A block can rest on at most {MOST_NOTES} notes.")
    placed = shape.manifestation.placements.filter(assertion__display_number__in=numbers)
    pinned = {
        each.assertion.display_number: each for each in placed.select_related("assertion__source", "version__status")
    }
    for number in dict.fromkeys(numbers):
        if (pin := pinned.get(number)) is None:
            raise Invalid(f"Note #{number} is not in snapshot {shape.manifestation}, which this draft was made from.")
        if pin.version.state != State.COMMITTED:
            raise Invalid(f"Note #{number} has been corrected or withdrawn since snapshot {shape.manifestation}.")
        if shape.for_outside_reader and pin.assertion.is_internal:
            raise Invalid(
                f"Note #{number} is internal, and this draft is for an outside reader.", code="internal_notes"
            )
        shape.citations.create(
            engagement=shape.engagement,
            block=block,
            assertion=pin.assertion,
            version=pin.version,
            display_number=number,
        )


def record_edit(shape: Shape, seen: Seen, edit: str, block: Block | None, **words: str) -> None:
    shape.version += 1
    texts = {name: new_text(seen.engagement, body) for name, body in words.items()}
    data = {"edit": edit, "block": block.id if block else None, "reworded": words.get("before") != words.get("after")}
    seal(shape, seen.actor, events.EDITED, data, texts)
