"""Confirming a draft. Only Rendering's confirm-and-render may import this."""

from collections.abc import Collection
from uuid import UUID

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.limits import REASON_LIMIT
from loomworks.record.access import deciding
from loomworks.record.log import append_event, new_text
from loomworks.record.models import Event
from loomworks.text import clean_text
from rooms.shaping import events
from rooms.shaping.decisions.notifications import settle_notification
from rooms.shaping.decisions.seen import refuse_stale, refuse_unless_pending
from rooms.shaping.models import Shape
from rooms.shaping.selectors import get_shape, refuse_internal, unreviewed_numbers


def confirm_shape(
    *,
    engagement: Engagement,
    actor: ActorRef,
    shape_id: UUID,
    version: int,
    rationale: str = "",
    keep_notes: Collection[int] = (),
) -> tuple[Shape, Event | None]:
    """The shape, and the event if this call confirmed it. A repeat gives no event.

    `keep_notes` numbers the corrected or withdrawn notes whose old words the person means to keep.
    """
    rationale = clean_text(rationale, name="The reason", limit=REASON_LIMIT, required=False)
    with deciding(engagement=engagement, actor=actor):
        shape = get_shape(engagement=engagement, shape_id=shape_id)
        refuse_stale(shape, version)
        if shape.state == Shape.State.CONFIRMED:
            return shape, None
        refuse_unless_pending(shape, "confirmed")
        refuse_internal(shape)
        kept = _knowingly_kept(shape, keep_notes)
        if shape.gap_count and not rationale:
            raise Invalid("This draft has gaps. Give a reason for confirming it anyway.", code="rationale_required")
        shape.rationale = new_text(engagement, rationale) if rationale else None
        event = append_event(
            engagement=engagement,
            actor=actor,
            kind=events.CONFIRMED,
            subject_id=shape.id,
            data={"number": shape.number, "version": shape.version, "gaps": shape.gap_count, "kept": kept},
            texts={"rationale": shape.rationale} if shape.rationale else {},
        )
        shape.state, shape.confirmed_by, shape.confirmed_at = Shape.State.CONFIRMED, actor.responsible, event.at
        shape.save()
        settle_notification(shape, actor, "confirmed")
    return shape, event


def _knowingly_kept(shape: Shape, named: Collection[int]) -> list[int]:
    outdated = unreviewed_numbers(shape)
    if unnamed := sorted(set(outdated).difference(named)):
        numbers = ", ".join(f"#{number}" for number in unnamed[:20])
        raise Conflict(
            f"Draft {shape.address} rests on notes that have been corrected or withdrawn: {numbers}. Draft it again, "
            "remove or rewrite their blocks, or say that you are keeping them.",
            code="outdated_notes",
        )
    return outdated
