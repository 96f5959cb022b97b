"""Only a person closes a consideration."""

from uuid import UUID

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.record.access import deciding
from loomworks.record.log import append_event, new_text
from loomworks.teams.notifications.models import Notification
from loomworks.text import clean_text
from rooms.considerations import events
from rooms.considerations.actions import TEXT_LIMIT, open_consideration
from rooms.considerations.followers import tell_followers
from rooms.considerations.models import Consideration, Origin, Outcome
from rooms.considerations.selectors import get_consideration, waiting_breaches

OUTCOMES = [Outcome.RESOLVED, Outcome.ACCEPTED, Outcome.DISMISSED]


def close_consideration(
    *,
    engagement: Engagement,
    actor: ActorRef,
    consideration_id: UUID,
    version: int,
    outcome: str = Outcome.RESOLVED,
    rationale: str = "",
) -> Consideration:
    """`version` is the one that the person saw. Closing again with the same outcome changes nothing."""
    if outcome not in OUTCOMES:
        raise Invalid(f"Choose an outcome from {', '.join(OUTCOMES)}.")
    with deciding(engagement=engagement, actor=actor):
        consideration = get_consideration(engagement=engagement, consideration_id=consideration_id)
        if consideration.version != version:
            raise Conflict(f"{consideration} has changed since you saw it. Look at it again.", code="stale_version")
        if consideration.is_open:
            _close(consideration, actor, outcome, rationale)
            _announce_closing(consideration, actor)
        elif consideration.outcome != outcome:
            raise Conflict(f"{consideration} was already closed as {consideration.outcome}.", code="closed")
    return consideration


def record_confirmation(
    *, engagement: Engagement, actor: ActorRef, shape_id: UUID, shape_url: str, label: str, rationale: str = ""
) -> Consideration:
    """Open and close the question that confirming a draft answers. Call it inside the confirming transaction."""
    with deciding(engagement=engagement, actor=actor):
        consideration = open_consideration(
            engagement=engagement,
            actor=actor,
            question=f"Is {label[:400]} ready to become a specification?",
            origin=Origin.CONFIRMATION,
            shape_id=shape_id,
            shape_url=shape_url,
        )
        _close(consideration, actor, Outcome.CONFIRMED, rationale)
    return consideration


def _announce_closing(consideration: Consideration, actor: ActorRef) -> None:
    """One line takes the place of the requests to look at it, and of word of its comments."""
    Notification.objects.filter(engagement=consideration.engagement, url=consideration.get_absolute_url()).delete()
    outcome = consideration.get_outcome_display().lower()
    message = f"{actor.responsible.name} closed consideration {consideration}: {outcome}."
    tell_followers(consideration, actor=actor, message=message)


def _close(consideration: Consideration, actor: ActorRef, outcome: str, rationale: str) -> None:
    engagement = consideration.engagement
    reason = clean_text(rationale, name="The reason", limit=TEXT_LIMIT, required=False)
    consideration.rationale = new_text(engagement, reason) if reason else None
    event = append_event(
        engagement=engagement,
        actor=actor,
        kind=events.CLOSED,
        subject_id=consideration.id,
        data={"outcome": outcome, "version": consideration.version},
        texts={"rationale": consideration.rationale} if consideration.rationale else {},
    )
    consideration.state, consideration.outcome = Consideration.State.CLOSED, outcome
    consideration.closed_by, consideration.closed_at = actor.responsible, event.at
    consideration.save(update_fields=["state", "outcome", "rationale", "closed_by", "closed_at"])
    if consideration.origin == Origin.DRIFT and waiting_breaches(engagement).exists():
        enqueue_upkeep(kind="check_drift", cause=event)
