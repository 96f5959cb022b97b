"""Asking for work through the Companion. The default is to deny."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.urls import reverse

from delegation.grants import events
from delegation.grants.capabilities import CAPABILITIES, Plan
from delegation.grants.holding import grantor
from delegation.grants.models import ApprovalCard, Grant
from delegation.grants.selectors import NoGrant, get_card, grant_for, pending_cards
from delegation.grants.terms import Capability, Mode
from loomworks.accounts.actors import ActorRef, as_companion
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import Forbidden
from loomworks.record.access import Right, access_engagement
from loomworks.record.log import append_event, lock_engagement, new_text
from loomworks.record.vocabulary import EventKind
from loomworks.teams.notifications.actions import notify, requests_at, settle
from loomworks.teams.notifications.models import Notification
from loomworks.text import clean_line, clean_text
from rooms.shaping.actions import FEEDBACK_LIMIT
from rooms.shaping.models import ABOUT_LIMIT


@dataclass(frozen=True)
class Denied:
    """The sentence and the address are empty when the person lacks the right themself, since neither would help."""

    reason: str
    grant_sentence: str = ""
    do_it_yourself_url: str = ""


@dataclass(frozen=True)
class NeedsApproval:
    card: ApprovalCard
    notice: str
    changed: bool  # False when the same card was already waiting.


@dataclass(frozen=True)
class Dispatched:
    card: ApprovalCard


def request_capability(
    *,
    actor: ActorRef,
    engagement: Engagement,
    capability: Capability,
    arguments: Mapping[str, Any],
    instruction: str = "",
) -> Denied | NeedsApproval | Dispatched:
    """`actor` is whoever is talking to the Companion. Raises a `Refusal` if the work is allowed but cannot be done.

    `arguments` are `shape_type` (its key), `about`, `since` and `until` to draft, and `shape_id` to revise or render.
    """
    entry = CAPABILITIES[capability]
    # Only a revision follows an instruction, and a card shows nothing that will not be acted on.
    instruction = instruction if capability == Capability.REVISE_SPECIFICATION else ""
    instruction = clean_text(instruction, name="The instruction", limit=FEEDBACK_LIMIT, required=False)
    if capability == Capability.PRODUCE_SPECIFICATION:
        # A subject is a person's words, so it is kept where erasure reaches it, and not among the arguments.
        instruction = clean_line(arguments.get("about", ""), name="The subject", limit=ABOUT_LIMIT, required=False)
    try:
        person = grantor(actor)
        with delegating(person=person, engagement=engagement):
            access_engagement(actor=actor, engagement_id=engagement.id, right=Right.WORK)
            grant_for(person=person, engagement=engagement, capability=capability, shape_type=None)
            plan = entry.plan(engagement, arguments)
            grant = grant_for(person=person, engagement=engagement, capability=capability, shape_type=plan.shape_type)
            return _offer_or_run(as_companion(person, actor.channel), engagement, grant, plan, instruction)
    except NoGrant as refusal:
        return Denied(refusal.detail, f"You can {capability.label}", reverse(entry.room, args=[engagement.id]))
    except Forbidden as refusal:
        return Denied(refusal.detail)


@contextmanager
def delegating(*, person: Person, engagement: Engagement) -> Iterator[None]:
    """A transaction with the locks of the project and of Your space, so that no grant is revoked while it is used."""
    with transaction.atomic():
        for each in sorted((person.space, engagement), key=lambda each: each.id):
            lock_engagement(each)
        yield


def authority_of(card: ApprovalCard, grant: Grant, *, approver: Person | None) -> dict[str, Any]:
    return {
        "grant": grant.id,
        "grant_version": grant.version.number,
        "terms": grant.terms,
        "approval": card.id,
        "approver": approver.id if approver else None,
    }


def dispatch(card: ApprovalCard, *, companion: ActorRef, state: ApprovalCard.State) -> None:
    """Call inside `delegating`. The rooms refuse a Companion whose actor carries no grant."""
    card.job = CAPABILITIES[Capability(card.capability)].dispatch(card, companion)
    card.state, card.grant_id = state, companion.authority["grant"]
    card.save()


def settle_notification(card: ApprovalCard) -> None:
    """Call once the card is answered. Two cards may ask in the same words, so only one notification is settled."""
    requests = requests_at(engagement=card.engagement, url=_approvals_url(), kind=Notification.Kind.APPROVAL_NEEDED)
    oldest = requests.filter(person=card.person_id, message=_asking(card)).order_by("created_at")[:1]
    settle(oldest, message=f"You {card.state} the Companion’s request: {card}")


def _asking(card: ApprovalCard) -> str:
    return f"The Companion needs your approval: {card}"


def _approvals_url() -> str:
    return f"{reverse('inbox:list')}?kind=approval"


def _offer_or_run(
    companion: ActorRef, engagement: Engagement, grant: Grant, plan: Plan, instruction: str
) -> NeedsApproval | Dispatched:
    person = companion.responsible
    card = ApprovalCard(
        engagement=engagement,
        person=person,
        capability=grant.capability,
        arguments={**plan.arguments, "shape_type": plan.shape_type},
        steps=plan.steps,
        instruction=new_text(engagement, instruction) if instruction else None,
    )
    if grant.mode == Mode.PRE_AUTHORIZED:
        companion = as_companion(person, companion.channel, authority=authority_of(card, grant, approver=None))
        _record(card, companion, events.PRE_AUTHORIZED)
        dispatch(card, companion=companion, state=ApprovalCard.State.PRE_AUTHORIZED)
        return Dispatched(get_card(person=person, card_id=card.id))
    for waiting in pending_cards(person=person).filter(engagement=engagement, capability=card.capability):
        if (waiting.arguments, str(waiting.instruction or "")) == (card.arguments, instruction):
            return NeedsApproval(waiting, plan.notice, changed=False)
    _record(card, companion, events.REQUESTED)
    card.save()
    notify(
        person=person,
        engagement=engagement,
        kind=Notification.Kind.APPROVAL_NEEDED,
        message=_asking(card),
        url=_approvals_url(),
    )
    return NeedsApproval(card, plan.notice, changed=True)


def _record(card: ApprovalCard, companion: ActorRef, kind: EventKind) -> None:
    append_event(
        engagement=card.engagement,
        actor=companion,
        kind=kind,
        subject_id=card.id,
        data={"capability": card.capability, "arguments": card.arguments},
        texts={"instruction": card.instruction} if card.instruction else {},
    )
