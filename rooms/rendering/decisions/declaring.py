"""Declaring and changing the kinds of artifact that a confirmed draft produces."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.record.access import deciding
from loomworks.text import clean_line, clean_text
from rooms.rendering import selectors
from rooms.rendering.actions import RECORDED_TERMS, record_type
from rooms.rendering.models import RenderType
from rooms.rendering.specialists import SPECIALISTS
from rooms.shaping.selectors import get_shape_type

INSTRUCTIONS_LIMIT = 4000
MOST_TYPES_PER_SHAPE_TYPE = 10


def declare_render_type(*, engagement: Engagement, actor: ActorRef, shape_type: str, **terms: Any) -> RenderType:
    """`terms` are those of `_set_terms`; any left out are the usual ones."""
    with deciding(engagement=engagement, actor=actor):
        render_type = RenderType.usual(get_shape_type(engagement=engagement, key=shape_type))
        if render_type.shape_type.render_types.count() >= MOST_TYPES_PER_SHAPE_TYPE:
            raise Invalid(f"A type of document can have at most {MOST_TYPES_PER_SHAPE_TYPE} kinds of artifact.")
        _set_terms(render_type, **terms)
        record_type(engagement=engagement, actor=actor, render_type=render_type, bind=True)
    return render_type


def change_render_type(*, engagement: Engagement, actor: ActorRef, render_type_id: UUID, **terms: Any) -> RenderType:
    """Artifacts that were already asked for keep the terms that they had."""
    with deciding(engagement=engagement, actor=actor):
        before = selectors.get_render_type(engagement=engagement, render_type_id=render_type_id)
        after = selectors.get_render_type(engagement=engagement, render_type_id=render_type_id)
        _set_terms(after, **terms)
        if any(getattr(before, each) != getattr(after, each) for each in (*RECORDED_TERMS, *terms)):
            rebound = after.specialist != before.specialist
            record_type(engagement=engagement, actor=actor, render_type=after, bind=rebound)
    return after


def _set_terms(
    kind: RenderType,
    *,
    name: str | None = None,
    formats: Sequence[str] | None = None,
    specialist: str | None = None,
    reviewed: bool | None = None,
    review_instructions: str | None = None,
    active: bool | None = None,
) -> None:
    if name is not None:
        kind.name = clean_line(name, name="The name")
    if formats is not None:
        kind.formats = selectors.known_formats(formats)
    if review_instructions is not None:
        kind.review_instructions = clean_text(
            review_instructions, name="The checklist", limit=INSTRUCTIONS_LIMIT, required=False
        )
    kind.specialist = specialist or kind.specialist
    if kind.specialist not in SPECIALISTS:
        raise Invalid(f"There is no such specialist. Choose from {', '.join(SPECIALISTS)}.")
    kind.reviewed = kind.reviewed if reviewed is None else reviewed
    kind.active = kind.active if active is None else active
