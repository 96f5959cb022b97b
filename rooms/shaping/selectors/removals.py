"""What people have taken out of a document. It belongs to the shaping, so it holds wherever the next draft starts."""

from collections import defaultdict
from uuid import UUID

from django.db.models import Q

from loomworks.record.models import Event
from rooms.memory.models import Assertion
from rooms.memory.succession import successors
from rooms.shaping import events
from rooms.shaping.composing.feedback import read_feedback
from rooms.shaping.composing.parts import Piece
from rooms.shaping.composing.removals import Removal
from rooms.shaping.composing.selecting import Words
from rooms.shaping.models import Block, Citation, Shape


def removals_before(shape: Shape) -> list[Removal]:
    """Oldest first, from every draft of the same shaping."""
    drafts = Shape.objects.filter(shaping=shape.shaping_id).values("id")
    edits = Event.objects.filter(engagement=shape.engagement_id, kind=events.EDITED.name, subject_id__in=drafts)
    acts = (event for event in edits.order_by("position") if event.data["edit"] in ("removed", "restored"))
    last_act = {UUID(event.data["block"]): event.position for event in acts}
    if not last_act:
        return []
    notes = Citation.objects.filter(block__in=last_act).values("assertion_id")
    on_notes = Citation.objects.filter(shape__in=drafts, assertion__in=notes).values("block_id")
    blocks = Block.objects.filter(Q(id__in=last_act) | Q(id__in=on_notes)).prefetch_related("citations")
    pieces, resting = {}, defaultdict(list)
    for block in blocks:
        cited = block.citations.all()
        versions, note_ids = tuple(each.version_id for each in cited), tuple(each.assertion_id for each in cited)
        piece = Piece(block.kind, block.text, versions, removed=block.removed, key=block.key, note_ids=note_ids)
        pieces[block.id] = (block.shape_id, piece)
        for note_id in note_ids:
            resting[block.shape_id, note_id].append(piece)
    return [
        Removal(piece, [other for note in piece.note_ids for other in resting[draft, note] if other is not piece])
        for draft, piece in (pieces[block_id] for block_id in sorted(last_act, key=last_act.__getitem__))
    ]


def omissions_of(shape: Shape) -> list[str]:
    """The phrases that feedback on this draft, or on any before it, asked to leave out and did not put back."""
    asked = Shape.objects.filter(shaping=shape.shaping_id, number__lte=shape.number, feedback__isnull=False)
    bodies = asked.order_by("number").values_list("feedback__body", flat=True)
    return list(dict.fromkeys(read_feedback("\n".join(bodies)).selection.without))


def with_successors(shape: Shape, phrases: list[str]) -> list[str]:
    """Leaving out "#12" leaves out the note that replaced it."""
    numbers = Words(phrases).numbers
    if not numbers:
        return phrases
    notes, last = Assertion.objects.filter(engagement=shape.engagement_id), successors(shape.engagement)
    following = [last[note.id] for note in notes.filter(display_number__in=numbers) if note.id in last]
    return [*phrases, *map(str, notes.filter(id__in=following))]
