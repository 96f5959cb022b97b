"""Asking for artifacts of a shape that a person has already confirmed."""

from collections.abc import Sequence
from uuid import UUID

from django.db.models import Max

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.jobs.actions import enqueue, retry_job
from loomworks.record.access import Right, writing
from loomworks.record.log import Entry, append_event, append_events, new_text
from loomworks.record.models import AgentIdentity
from loomworks.record.sessions import authorship
from rooms.manifestation.models import FAILED
from rooms.manifestation.selectors import is_current
from rooms.rendering import events, selectors
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Render, RenderType, Specialist
from rooms.rendering.specialists import SPECIALISTS
from rooms.shaping.actions import request_revision
from rooms.shaping.models import Shape
from rooms.shaping.selectors import get_shape, internal_numbers, refuse_internal, shape_types_of

RECORDED_TERMS = ("shape_type_id", "formats", "reviewed", "active", "specialist", "agent_id")


def declare_default_types(*, engagement: Engagement, actor: ActorRef) -> None:
    types = [RenderType.usual(shape_type) for shape_type in shape_types_of(engagement)]
    _bind(engagement, types)
    append_events(engagement=engagement, actor=actor, entries=[_declaration(engagement, each) for each in types])
    RenderType.objects.bulk_create(types)


def record_type(*, engagement: Engagement, actor: ActorRef, render_type: RenderType, bind: bool) -> None:
    """Save a type, under the project's lock. To `bind` its specialist gives it an agent identity of its own."""
    if bind:
        _bind(engagement, [render_type])
    append_events(engagement=engagement, actor=actor, entries=[_declaration(engagement, render_type)])
    render_type.save()


def _bind(engagement: Engagement, types: Sequence[RenderType]) -> None:
    agents = AgentIdentity.objects.bulk_create(
        AgentIdentity(engagement=engagement, role="specialist", name=SPECIALISTS[each.specialist].agent_name)
        for each in types
    )
    for render_type, agent in zip(types, agents, strict=True):
        render_type.agent = agent


def _declaration(engagement: Engagement, render_type: RenderType) -> Entry:
    words = {"name": render_type.name, "review_instructions": render_type.review_instructions}
    return Entry(
        kind=events.TYPE_DECLARED if render_type._state.adding else events.TYPE_CHANGED,
        subject_id=render_type.id,
        data={term: getattr(render_type, term) for term in RECORDED_TERMS},
        texts={name: new_text(engagement, body) for name, body in words.items() if body},
    )


def request_renders(*, engagement: Engagement, actor: ActorRef, shape_id: UUID) -> list[Render]:
    """One render for each of the shape's types. One that exists is kept, and one that failed is tried again."""
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        shape = _confirmed_shape(engagement, shape_id)
        standing = selectors.renders_of(engagement).filter(selectors.NOT_RETIRED, shape=shape)
        by_type = {render.render_type_id: render for render in standing}
        made = []
        for each in selectors.types_to_produce(shape):
            if each._state.adding:
                record_type(engagement=engagement, actor=actor, render_type=each, bind=True)
            render = by_type.get(each.id) or _queue(shape, actor, each.specialist, each.formats, each)
            made.append(_under_way(render, actor))
        return made


def request_ad_hoc_render(
    *,
    engagement: Engagement,
    actor: ActorRef,
    shape_id: UUID,
    specialist: str = Specialist.TYPESETTER,
    formats: Sequence[str] = tuple(FORMATS),
) -> Render:
    """A render outside any declared type. Asking again while the same one is being made gives that one."""
    formats = selectors.known_formats(formats)
    if specialist not in SPECIALISTS:
        raise Invalid(f"There is no such specialist. Choose from {', '.join(SPECIALISTS)}.")
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        shape = _confirmed_shape(engagement, shape_id)
        ad_hoc = selectors.renders_of(engagement).filter(shape=shape, render_type=None, state=Render.State.PRODUCING)
        same = next((each for each in ad_hoc if (each.specialist, each.formats) == (specialist, formats)), None)
        return _under_way(same or _queue(shape, actor, specialist, formats, None), actor)


def request_fresh_draft(*, engagement: Engagement, actor: ActorRef, render_id: UUID) -> Shape:
    """A draft of the same document from the notes as they stand now, for a person to confirm."""
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        render = selectors.get_render(engagement=engagement, render_id=render_id)
        waiting = selectors.fresh_draft_of(render)
        if waiting and waiting.status != FAILED and is_current(waiting.manifestation) and not internal_numbers(waiting):
            return waiting
        return request_revision(engagement=engagement, actor=actor, shape_id=render.shape_id, derive=True)


def _confirmed_shape(engagement: Engagement, shape_id: UUID) -> Shape:
    shape = get_shape(engagement=engagement, shape_id=shape_id)
    if shape.state != Shape.State.CONFIRMED:
        detail = f"Only a confirmed draft can be rendered, and {shape.address} is {shape.status_label}."
        raise Conflict(detail, code="not_confirmed")
    refuse_internal(shape)
    return shape


def _queue(shape: Shape, actor: ActorRef, specialist: str, formats: list[str], kind: RenderType | None) -> Render:
    engagement = shape.engagement
    terms = {
        "number": Render.objects.filter(engagement=engagement).aggregate(last=Max("number", default=0))["last"] + 1,
        "shape_id": shape.id,
        "render_type_id": kind.id if kind else None,
        "specialist": specialist,
        "formats": formats,
        "reviewed": bool(kind and kind.reviewed),
    }
    render = Render(engagement=engagement, **terms, **authorship(actor))
    event = append_event(engagement=engagement, actor=actor, kind=events.REQUESTED, subject_id=render.id, data=terms)
    render.job = enqueue(
        kind="produce_render",
        cause=event,
        label=f"Rendering {render.label} “{shape.title[:200]}”",
        subject_id=render.id,
        url=selectors.artifact_url(render),
        agent=kind.agent if kind else None,
    )
    render.save()
    return render


def _under_way(render: Render, actor: ActorRef) -> Render:
    if render.job and render.status == FAILED:
        retry_job(engagement=render.engagement, job=render.job, actor=actor)
    return selectors.get_render(engagement=render.engagement, render_id=render.id)
