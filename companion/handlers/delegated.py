"""Work that the Companion does only with a person's permission. `delegation.grants` decides whether it has one."""

from collections.abc import Mapping
from dataclasses import replace

from django.urls import reverse
from django.utils import timezone

from companion.context import Context
from companion.handlers.rooms import named_shapes, named_type
from companion.language import guards
from companion.language.document_requests import scope_of
from companion.language.places import document_mention
from companion.language.requests import shared_words
from companion.language.talk import gives_permission
from companion.outcomes import Button, Outcome
from companion.wording import DRAFT_IS_ABOUT, Say
from delegation.grants.actions import Denied, NeedsApproval, request_capability
from delegation.grants.decisions import approve_card
from delegation.grants.holding import hold_grants_from_message
from delegation.grants.models import ApprovalCard
from delegation.grants.selectors import NoGrant, grant_for, pending_cards
from delegation.grants.terms import Capability
from rooms.shaping.models import Shape
from rooms.shaping.selectors import shape_types_of, shapes_of

CARDS_SHOWN = 5


def permission_just_offered(context: Context) -> str:
    """The sentence that the last turn's denial offered, if this message agrees to it."""
    last = context.previous
    if last is None or last.wording != Say.NOT_GRANTED.name or last.engagement != context.engagement:
        return ""
    return (
        next((each["say"] for each in last.buttons if "say" in each), "") if gives_permission(context.message) else ""
    )


def grant_delegation(context: Context) -> Outcome:
    if context.previous and (sentence := permission_just_offered(context)):
        again = Button(label="Then ask again", say=context.previous.message)
        return replace(grant_delegation(replace(context, message=sentence)), buttons=[again])
    held = hold_grants_from_message(
        actor=context.actor, message=context.message, engagement=context.project, how=context.how
    )
    if held is None:
        page = Button(label="Open Permissions", url=reverse("grants:permissions"))
        return Outcome(
            Say.NO_GRANT_IN_THAT, {"example": f"You can {Capability.PRODUCE_SPECIFICATION.label}"}, buttons=[page]
        )
    notes = [grant.version for grant in held.grants]
    caveats = "".join(f" {notice}" for notice in held.notices)
    if not held.changed:
        return Outcome(Say.GRANT_EXISTS, {"caveats": caveats}, notes=notes)
    return Outcome(
        Say.GRANT_HELD, {"text": notes[0].content.rstrip("."), "caveats": caveats}, notes=notes, held=notes[-1]
    )


def derive_manifestation(context: Context) -> Outcome:
    return _request(context, Capability.DERIVE_MANIFESTATION, {})


def request_draft(context: Context) -> Outcome:
    names = {kind.key: kind.name for kind in shape_types_of(context.here)}
    key, named_at = document_mention(context.message, names)
    scope = scope_of(context.message, kind=key, named_at=named_at, today=timezone.localdate())
    if key not in names and _is_allowed(context, Capability.PRODUCE_SPECIFICATION):
        choices = [Button(label=name, say=f"Draft “{name}”{scope}", intent="request_draft") for name in names.values()]
        return Outcome(Say.WHICH_DOCUMENT, buttons=choices)
    about = "" if scope.about.casefold() == context.here.name.casefold() else scope.about
    arguments = {"shape_type": key, "about": about, "since": scope.since, "until": scope.until}
    outcome = _request(context, Capability.PRODUCE_SPECIFICATION, arguments)
    if about and outcome.approval_ids:
        return replace(outcome, aside=f"{DRAFT_IS_ABOUT.format(about=about)} {outcome.aside}".strip())
    return outcome


def request_revision(context: Context) -> Outcome:
    return _request_on_draft(context, Capability.REVISE_SPECIFICATION)


def request_render(context: Context) -> Outcome:
    return _request_on_draft(context, Capability.INITIATE_RENDER)


def approve_draft(context: Context) -> Outcome:
    """Approves a card, which starts work. Nothing here can reach the confirmation of a draft."""
    waiting = pending_cards(person=context.person)
    cards = list((waiting.filter(engagement=context.project) if context.project else waiting)[: CARDS_SHOWN * 10])
    named = guards.approval_target(context.message)
    drafts = list(shapes_of(context.project).filter(state=Shape.State.PENDING)[:CARDS_SHOWN]) if context.project else []
    numbered = named_shapes(context) if context.project and guards.asks_to_confirm_a_shape(context.message) else None
    if numbered is not None and not (drafts := list(numbered)):
        return Outcome(Say.NO_DRAFTS, sources=[])
    previews = [
        Button(label=f"Review {draft}", url=reverse("shaping:shape", args=[draft.engagement_id, draft.id]))
        for draft in drafts
    ]
    shown = [card.id for card in cards[:CARDS_SHOWN]]
    if guards.asks_to_confirm_a_shape(context.message) or (drafts and not cards):
        return Outcome(Say.CANNOT_CONFIRM, buttons=previews, approval_ids=shown)
    if not cards:
        return Outcome(Say.NO_APPROVAL)
    meant = [card for card in cards if not named or shared_words(named, str(card)) >= len(named.split())]
    # With a draft waiting too, "approve the handbook" could mean either.
    could_mean_a_draft = drafts and named and not guards.names_a_card(context.message)
    if named is None or len(meant) != 1 or could_mean_a_draft:
        return Outcome(Say.WHICH_APPROVAL, approval_ids=shown, buttons=previews)
    return _dispatched(approve_card(actor=context.actor, card_id=meant[0].id))


def _request_on_draft(context: Context, capability: Capability) -> Outcome:
    numbered = named_shapes(context)
    if numbered is not None:
        draft = numbered.first()
        return _request(context, capability, {"shape_id": draft.id}) if draft else Outcome(Say.NO_DRAFTS, sources=[])
    kind = named_type(context)
    return _request(context, capability, {"shape_type": kind.key} if kind else {})


def _request(context: Context, capability: Capability, arguments: Mapping[str, object]) -> Outcome:
    result = request_capability(
        actor=context.actor,
        engagement=context.here,
        capability=capability,
        arguments=arguments,
        instruction=context.message,
    )
    if isinstance(result, Denied):
        return _denied(result)
    if isinstance(result, NeedsApproval):
        say = Say.APPROVAL_NEEDED if result.changed else Say.APPROVAL_WAITING
        return Outcome(say, {"work": result.card}, approval_ids=[result.card.id], aside=result.notice)
    return _dispatched(result.card)


def _denied(denial: Denied) -> Outcome:
    if not denial.grant_sentence:
        return Outcome(Say.REFUSED, {"reason": denial.reason})
    buttons = [
        Button(label="Do it yourself", url=denial.do_it_yourself_url),
        Button(label=f"Say “{denial.grant_sentence}”", say=denial.grant_sentence),
    ]
    return Outcome(Say.NOT_GRANTED, {"reason": denial.reason, "sentence": denial.grant_sentence}, buttons=buttons)


def _dispatched(card: ApprovalCard) -> Outcome:
    return Outcome(Say.WORK_DISPATCHED, {"work": card, "status": card.status}, approval_ids=[card.id])


def _is_allowed(context: Context, capability: Capability) -> bool:
    try:
        grant_for(person=context.person, engagement=context.here, capability=capability, shape_type=None)
    except NoGrant:
        return False
    return True
