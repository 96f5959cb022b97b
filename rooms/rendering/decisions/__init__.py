"""What only a person may do with artifacts and their reviews."""

from uuid import UUID

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict
from loomworks.limits import REASON_LIMIT
from loomworks.record.access import deciding
from loomworks.record.log import append_event, new_text
from loomworks.record.vocabulary import EventKind
from loomworks.text import clean_text
from rooms.rendering import events, selectors
from rooms.rendering.models import Composition, Render
from rooms.shaping.actions import request_revision
from rooms.shaping.composing.feedback import FINDINGS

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
