"""What only a person may do: give a grant its force, revoke it, and answer a card."""

from datetime import datetime
from uuid import UUID

from django.db import transaction

from delegation.grants import events
from delegation.grants.actions import authority_of, delegating, dispatch, settle_notification
from delegation.grants.holding import hold_grant
from delegation.grants.models import ApprovalCard, Grant
from delegation.grants.selectors import get_card, get_grant, grant_for
from delegation.grants.terms import Capability, Mode
from loomworks.accounts.actors import ActorRef, Channel, as_companion, require_person
from loomworks.errors import Conflict
from loomworks.record.access import Right, access_engagement, deciding
from loomworks.record.log import append_event
from rooms.memory.decisions import commit_note, discard_note, retract_note
from rooms.memory.models import How


def give_grant(
    *,
    actor: ActorRef,
    capability: Capability,
    mode: Mode = Mode.PER_ACTION,
    scope_id: UUID | None = None,
    expires_at: datetime | None = None,
    max_uses: int | None = None,
) -> Grant:
    """Hold and save in one step, for a person who has chosen the terms themself."""
    require_person(actor)
    where = "all my projects"
    if scope_id:
        where = access_engagement(actor=actor, engagement_id=scope_id, right=Right.WORK).engagement.address
    unasked = " without asking" if mode == Mode.PRE_AUTHORIZED else ""
    with transaction.atomic():
        grant = hold_grant(
            actor=actor,
            text=f"You can {capability.label} in {where}{unasked}.",
            how=How.API if actor.channel == Channel.API else How.TYPED,
            capability=capability,
            mode=mode,
            scope_id=scope_id,
            expires_at=expires_at,
            max_uses=max_uses,
        )
        return confirm_grant(actor=actor, grant_id=grant.id)


def confirm_grant(*, actor: ActorRef, grant_id: UUID) -> Grant:
    grant = get_grant(person=require_person(actor), grant_id=grant_id)
    commit_note(engagement=grant.engagement, actor=actor, assertion_id=grant.id, version=grant.version.number)
    return get_grant(person=actor.responsible, grant_id=grant_id)


def dismiss_grant(*, actor: ActorRef, grant_id: UUID) -> Grant:
    grant = get_grant(person=require_person(actor), grant_id=grant_id)
    discard_note(engagement=grant.engagement, actor=actor, assertion_id=grant.id, version=grant.version.number)
    return get_grant(person=actor.responsible, grant_id=grant_id)


def revoke_grant(*, actor: ActorRef, grant_id: UUID) -> Grant:
    grant = get_grant(person=require_person(actor), grant_id=grant_id)
    retract_note(
        engagement=grant.engagement,
        actor=actor,
        assertion_id=grant.id,
        version=grant.version.number,
        rationale="Permission revoked.",
    )
    return get_grant(person=actor.responsible, grant_id=grant_id)


def approve_card(*, actor: ActorRef, card_id: UUID) -> ApprovalCard:
    """Re-check the membership and the grant, then run the card. Approving again runs nothing."""
    person = require_person(actor)
    engagement = get_card(person=person, card_id=card_id).engagement
    with delegating(person=person, engagement=engagement), deciding(engagement=engagement, actor=actor):
        card = get_card(person=person, card_id=card_id)
        if _is_due(card, ApprovalCard.State.APPROVED):
            if card.instruction and card.instruction.is_erased:
                raise Conflict("The words of that request are gone. Decline it, and ask again.", code="erased")
            capability, shape_type = Capability(card.capability), card.arguments["shape_type"]
            grant = grant_for(person=person, engagement=engagement, capability=capability, shape_type=shape_type)
            append_event(
                engagement=engagement, actor=actor, kind=events.APPROVED, subject_id=card.id, data={"grant": grant.id}
            )
            companion = as_companion(person, actor.channel, authority=authority_of(card, grant, approver=person))
            dispatch(card, companion=companion, state=ApprovalCard.State.APPROVED)
            settle_notification(card)
    return get_card(person=person, card_id=card_id)


def decline_card(*, actor: ActorRef, card_id: UUID) -> ApprovalCard:
    """Saying no needs neither the grant nor the right to do the work."""
    person = require_person(actor)
    engagement = get_card(person=person, card_id=card_id).engagement
    with deciding(engagement=engagement, actor=actor, right=Right.ADD):
        card = get_card(person=person, card_id=card_id)
        if _is_due(card, ApprovalCard.State.DECLINED):
            append_event(engagement=engagement, actor=actor, kind=events.DECLINED, subject_id=card.id)
            card.state = ApprovalCard.State.DECLINED
            card.save(update_fields=["state"])
            settle_notification(card)
    return card


def _is_due(card: ApprovalCard, answer: ApprovalCard.State) -> bool:
    if card.state not in (ApprovalCard.State.PENDING, answer):
        already = "declined" if card.state == ApprovalCard.State.DECLINED else "started"
        raise Conflict(f"That request was already {already}.", code="already_answered")
    return card.state == ApprovalCard.State.PENDING
