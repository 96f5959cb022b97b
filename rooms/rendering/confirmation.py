"""Confirm-and-render. Only the doors at which a person stands import this: never chat, MCP or a job."""

from collections.abc import Collection
from uuid import UUID

from django.urls import reverse

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.record.access import deciding
from rooms.considerations.decisions import record_confirmation
from rooms.rendering.actions import request_renders
from rooms.shaping.decisions.confirmation import confirm_shape
from rooms.shaping.models import Shape


def confirm_and_render(
    *,
    engagement: Engagement,
    actor: ActorRef,
    shape_id: UUID,
    version: int,
    rationale: str = "",
    keep_notes: Collection[int] = (),
) -> Shape:
    """The confirmation, its consideration and its render jobs commit together. A repeat changes nothing."""
    with deciding(engagement=engagement, actor=actor):
        shape, event = confirm_shape(
            engagement=engagement,
            actor=actor,
            shape_id=shape_id,
            version=version,
            rationale=rationale,
            keep_notes=keep_notes,
        )
        if event:
            record_confirmation(
                engagement=engagement,
                actor=actor,
                shape_id=shape.id,
                shape_url=reverse("shaping:shape", args=[engagement.id, shape.id]),
                label=f"draft {shape.address}",
                rationale=rationale,
            )
            request_renders(engagement=engagement, actor=actor, shape_id=shape.id)
    return shape
