from uuid import UUID

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict
from loomworks.limits import REASON_LIMIT
from loomworks.record.access import deciding
from loomworks.record.log import append_event, new_text
from loomworks.text import clean_text
from rooms.shaping import events
from rooms.shaping.decisions.notifications import settle_notification
from rooms.shaping.decisions.seen import refuse_stale
from rooms.shaping.models import Shape
from rooms.shaping.selectors import get_shape


def retire_shape(
    *, engagement: Engagement, actor: ActorRef, shape_id: UUID, version: int, rationale: str = ""
) -> Shape:
    """Decline a draft, give up on a failed one, or retire a specification. Its artifacts are retired separately."""
    rationale = clean_text(rationale, name="The reason", limit=REASON_LIMIT, required=False)
    with deciding(engagement=engagement, actor=actor):
        shape = get_shape(engagement=engagement, shape_id=shape_id)
        refuse_stale(shape, version)
        if shape.state == Shape.State.RETIRED:
            return shape
        if shape.status == Shape.State.PRODUCING:
            raise Conflict(f"Draft {shape.address} is still being drafted.", code="wrong_state")
        shape.retirement_reason = new_text(engagement, rationale) if rationale else None
        event = append_event(
            engagement=engagement,
            actor=actor,
            kind=events.RETIRED,
            subject_id=shape.id,
            data={"number": shape.number, "version": shape.version},
            texts={"rationale": shape.retirement_reason} if shape.retirement_reason else {},
        )
        shape.state, shape.retired_by, shape.retired_at = Shape.State.RETIRED, actor.responsible, event.at
        shape.save()
        settle_notification(shape, actor, "declined")
    return shape
