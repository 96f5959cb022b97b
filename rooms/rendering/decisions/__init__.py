"""What only a person may do with artifacts, their reviews and their types."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from loomworks.engagements.access import deciding
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.record.actors import ActorRef
from loomworks.record.log import append_event, new_text
from loomworks.record.vocabulary import EventKind
from loomworks.text import clean_line, clean_text
from rooms.rendering import events, selectors
from rooms.rendering.actions import RECORDED_TERMS, record_type
from rooms.rendering.models import Composition, Render, RenderType
from rooms.rendering.specialists import SPECIALISTS
from rooms.shaping.actions import request_revision
from rooms.shaping.composing.feedback import FINDINGS
from rooms.shaping.selectors import get_shape_type

REASON_LIMIT = 2000
INSTRUCTIONS_LIMIT = 4000
MOST_TYPES_PER_SHAPE_TYPE = 10
NOT_WAITING = {
    Composition.State.REVIEWING: "has not finished",
    Composition.State.PASSED: "found nothing to decide",
    Composition.State.ACCEPTED: "was already accepted",
    Composition.State.SENT_BACK: "was already sent back",
}


def mark_seen(*, engagement: Engagement, actor: ActorRef, render_id: UUID, version: int) -> Render:
    """Clears its alert until another note changes. It stays marked as out of date."""
    with deciding(engagement=engagement, actor=actor):
        render = _as_seen(engagement, render_id, version)
        if not render.is_live:
            raise Conflict(f"{render} is {'erased' if render.erased else render.status}.", code="wrong_state")
        if render.seen_version != version:
            data = {"version": version}
            append_event(engagement=engagement, actor=actor, kind=events.SEEN, subject_id=render.id, data=data)
            render.seen_version = version
            render.save(update_fields=["seen_version"])
    return render


def retire_render(
    *, engagement: Engagement, actor: ActorRef, render_id: UUID, rationale: str, version: int | None = None
) -> Render:
    """Its files are kept, and it leaves the Library. Retiring one that failed gives up on it."""
    reason = new_text(engagement, clean_text(rationale, name="The reason for retiring it", limit=REASON_LIMIT))
    with deciding(engagement=engagement, actor=actor):
        render = _as_seen(engagement, render_id, version)
        if render.status == Render.State.PRODUCING:
            raise Conflict(f"{render} is still being produced.", code="wrong_state")
        if render.state != Render.State.RETIRED:
            event = append_event(
                engagement=engagement, actor=actor, kind=events.RETIRED, subject_id=render.id, texts={"reason": reason}
            )
            render.state, render.retired_reason = Render.State.RETIRED, reason
            render.retired_by, render.retired_at = actor.responsible, event.at
            render.save(update_fields=["state", "retired_reason", "retired_by", "retired_at"])
    return render


def _as_seen(engagement: Engagement, render_id: UUID, version: int | None) -> Render:
    render = selectors.get_render(engagement=engagement, render_id=render_id)
    if version not in (None, render.version):
        raise Conflict(f"Notes under {render} have changed since you saw it. Look again.", code="stale_version")
    return render


def accept_composition(
    *, engagement: Engagement, actor: ActorRef, composition_id: UUID, rationale: str = ""
) -> Composition:
    with deciding(engagement=engagement, actor=actor):
        composition = selectors.get_composition(engagement=engagement, composition_id=composition_id)
        if composition.state != Composition.State.ACCEPTED:
            _answer(composition, actor, events.ACCEPTED, Composition.State.ACCEPTED, rationale)
    return composition


def revise_composition(
    *, engagement: Engagement, actor: ActorRef, composition_id: UUID, rationale: str = ""
) -> Composition:
    """Retires the artifact and asks for a new draft, with the person's feedback or else the findings."""
    with deciding(engagement=engagement, actor=actor):
        composition = selectors.get_composition(engagement=engagement, composition_id=composition_id)
        if composition.state == Composition.State.SENT_BACK:
            return composition
        _refuse_unless_waiting(composition)
        render = composition.render
        # Without quotations, so that no note's words are copied where its erasure would not look.
        problems = " ".join(dict.fromkeys(each["problem"] for each in composition.findings))
        feedback = rationale.strip() or " ".join([FINDINGS, *problems.split()])[:REASON_LIMIT]
        composition.revision = request_revision(
            engagement=engagement, actor=actor, shape_id=render.shape_id, feedback=feedback, derive=True
        )
        _answer(composition, actor, events.SENT_BACK, Composition.State.SENT_BACK, rationale)
        reason = f"Sent back after its review, and redrafted as {composition.revision.address}."
        retire_render(engagement=engagement, actor=actor, render_id=render.id, rationale=reason)
    return composition


def _refuse_unless_waiting(composition: Composition) -> None:
    if why := NOT_WAITING.get(Composition.State(composition.state)):
        raise Conflict(f"The review of {composition.render} {why}.", code="wrong_state")
    if not composition.render.is_live:
        raise Conflict(f"{composition.render} has been retired or erased.", code="wrong_state")


def _answer(composition: Composition, actor: ActorRef, kind: EventKind, state: str, rationale: str) -> None:
    _refuse_unless_waiting(composition)
    engagement = composition.engagement
    rationale = clean_text(rationale, name="The reason", limit=REASON_LIMIT, required=False)
    composition.rationale = new_text(engagement, rationale) if rationale else None
    event = append_event(
        engagement=engagement,
        actor=actor,
        kind=kind,
        subject_id=composition.id,
        data={"state": state, "revision": composition.revision_id},
        texts={"rationale": composition.rationale} if composition.rationale else {},
    )
    composition.state, composition.decided_by, composition.decided_at = state, actor.responsible, event.at
    composition.save()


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
