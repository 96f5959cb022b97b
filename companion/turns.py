"""One turn: check membership, classify, route, respond, store. The API and the chat panel both come through here."""

from dataclasses import replace
from functools import partial
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from companion.classifier.classify import Classification, classify
from companion.context import Context
from companion.handlers import delegated, projects
from companion.handlers.proposals import settle
from companion.intents import THRESHOLD, Intent
from companion.language import guards
from companion.language.questions import wants_facts
from companion.models import PROPOSAL_LIFE, Conversation, Proposal, Turn
from companion.outcomes import Outcome
from companion.responder import aside_for, respond
from companion.router import attempt, route
from companion.selectors import focus_of, get_turn, last_turn
from companion.wording import Say, Status
from loomworks.accounts.actors import ActorKind, ActorRef, Channel
from loomworks.engagements.models import Engagement
from loomworks.errors import Forbidden, NotFound
from loomworks.ratelimits import check_rate
from loomworks.record.access import access_engagement
from loomworks.record.meanwhile import ErasedMeanwhile, lock_unless_erased
from loomworks.record.models import AgentIdentity
from loomworks.record.visibility import viewing_as
from loomworks.text import clean_text

MESSAGE_LIMIT = 20_000
ASK = Intent.ASK_ABOUT_PAST_INPUT
TURNED_AWAY = {Say.UNSURE, Say.NO_OPINION, Say.OUT_OF_REACH, Say.VAGUE}


def take_turn(
    *,
    actor: ActorRef,
    message: str,
    engagement_id: UUID | None = None,
    intent_hint: Intent | None = None,
    spoken: bool = False,
    taking_up: Turn | None = None,
) -> Turn:
    with viewing_as(actor):
        return _take(replace(_context(actor, message, engagement_id, spoken), taking_up=taking_up), intent_hint)


def _take(context: Context, intent_hint: Intent | None) -> Turn:
    last, accepted = context.previous, guards.is_plain_yes(context.message)
    if last and last.outcome == Status.PROPOSED and (accepted or guards.is_plain_no(context.message)):
        return _settle(context, last, accepted)

    if intent_hint in (None, Intent.CREATE_PROJECT) and projects.is_a_correction(context):
        corrected = attempt(projects.correct_answer, context, atomic=True)
        return _store(context, Classification(Intent.CREATE_PROJECT, 1.0, "context"), corrected)

    classification = _classification(context, intent_hint)
    if context.open_question and projects.is_an_answer(context, classification):
        classification = replace(classification, label=Intent.CREATE_PROJECT, confidence=1.0, by="context")
        outcome = attempt(projects.take_answer, context, atomic=True)
    elif classification.intent == Intent.GENERAL_CONVERSATION:
        outcome = attempt(partial(respond, classification=classification), context)
        if answer := _answer_instead(context, classification, outcome):
            classification, outcome = replace(classification, label=ASK, confidence=THRESHOLD, by="form"), answer
    else:
        outcome = route(context, classification.intent)
    return _store(context, classification, outcome)


def _classification(context: Context, intent_hint: Intent | None) -> Classification:
    if intent_hint:
        return Classification(intent_hint, 1.0, "hint")
    if delegated.permission_just_offered(context):
        return Classification(Intent.GRANT_DELEGATION, 1.0, "context")
    return classify(
        message=context.message,
        person=context.person,
        project_names=context.project_names,
        after_answer=context.previous is not None and context.previous.intent == ASK,
    )


def _answer_instead(context: Context, classification: Classification, outcome: Outcome) -> Outcome | None:
    """A question that was taken for talk or for an errand is still answered, if the record can answer it."""
    if outcome.say not in TURNED_AWAY or classification.by == "hint" or not wants_facts(context.message):
        return None
    found = route(context, ASK)
    return found if found.say == Say.ANSWER else None


def answer_proposal(*, actor: ActorRef, turn_id: UUID, accept: bool) -> Turn:
    """The buttons' door. Unlike a spoken yes, they work on any turn whose proposal is still open."""
    if actor.kind != ActorKind.PERSON:
        raise Forbidden("Only a person can decide this.")
    proposed = get_turn(person=actor.responsible, turn_id=turn_id)
    if proposed.outcome != Status.PROPOSED:
        raise NotFound("That turn proposed nothing.")
    return _settle(_context(actor, "Yes" if accept else "No", proposed.engagement_id, spoken=False), proposed, accept)


def classify_only(*, actor: ActorRef, message: str, engagement_id: UUID | None = None) -> Classification:
    context = Context(actor, Conversation(), _open_engagement(actor, engagement_id), None, _checked(actor, message))
    return classify(message=context.message, person=context.person, project_names=context.project_names)


def _context(actor: ActorRef, message: str, engagement_id: UUID | None, spoken: bool) -> Context:
    engagement = _open_engagement(actor, engagement_id)
    message = _checked(actor, message)
    agent_id = actor.id if actor.kind == ActorKind.AGENT else None
    conversation, _ = Conversation.objects.get_or_create(person=actor.responsible, agent_id=agent_id)
    speaker, position = replace(actor, channel=Channel.CHAT), engagement.position if engagement else 0
    return Context(speaker, conversation, engagement, last_turn(conversation), message, spoken, position)


def _checked(actor: ActorRef, message: str) -> str:
    check_rate("chat", actor.id)
    return clean_text(message, name="The message", limit=MESSAGE_LIMIT)


def _open_engagement(actor: ActorRef, engagement_id: UUID | None) -> Engagement | None:
    if engagement_id is None and actor.kind == ActorKind.AGENT:
        engagement_id = AgentIdentity.objects.get(id=actor.id).engagement_id
    if engagement_id is None:
        return focus_of(person=actor.responsible)
    return access_engagement(actor=actor, engagement_id=engagement_id).engagement


def _settle(context: Context, proposed: Turn, accepted: bool) -> Turn:
    outcome = attempt(partial(settle, proposed=proposed, accepted=accepted), context, atomic=True)
    if outcome.notes and outcome.notes[0].engagement != context.engagement:
        outcome = replace(outcome, subject=outcome.notes[0].engagement)
    return _store(context, Classification(proposed.intent, 1.0, "context"), outcome)


def _unless_erased_meanwhile(context: Context, outcome: Outcome) -> Outcome:
    if context.engagement is None or outcome.say.changed or not (outcome.sources or outcome.notes):
        return outcome
    try:
        lock_unless_erased(context.engagement, since=context.position)
    except ErasedMeanwhile as refusal:
        return Outcome(Say.NOT_POSSIBLE, {"reason": refusal.detail})
    return outcome


@transaction.atomic
def _store(context: Context, classification: Classification, outcome: Outcome) -> Turn:
    outcome = _unless_erased_meanwhile(context, outcome)
    asides = [outcome.aside or aside_for(classification.failure)]
    if outcome.asks is None and context.open_question and not outcome.go_to:
        outcome = replace(outcome, asks=context.open_question, subject=context.new_project)
    buttons = list(outcome.buttons)
    # Two questions at once would make a "yes" or a "no" unclear.
    if outcome.asks and not outcome.offers and outcome.say != Say.ASK_NAME:
        asides.append(projects.question(outcome.asks))
        buttons += projects.question_buttons(outcome.asks)
    turn = Turn.objects.create(
        conversation=context.conversation,
        engagement=context.engagement,
        subject=outcome.subject,
        message=context.message,
        spoken=context.spoken,
        intent=classification.intent,
        confidence=classification.confidence,
        classified_by=classification.by,
        outcome=outcome.say.status,
        wording=outcome.say.name,
        changed=outcome.say.changed,
        model=outcome.model,
        reply=outcome.text,
        aside="\n\n".join(filter(None, asides)),
        asks=outcome.asks or "",
        go_to=outcome.go_to,
        sources=None if outcome.sources is None else list(outcome.sources),
        buttons=buttons,
        note_ids=[str(version.assertion_id) for version in outcome.notes],
        approval_ids=[str(id) for id in outcome.approval_ids],
        answer_id=outcome.answer_id,
        held=outcome.held,
        informs=outcome.say == Say.TALK or (outcome.sources is not None and outcome.say != Say.ANSWER_EXPLAINED),
    )
    expiry = timezone.now() + PROPOSAL_LIFE
    Proposal.objects.bulk_create(
        Proposal(turn=turn, target=offer.version, text=offer.text, expires_at=expiry) for offer in outcome.offers
    )
    return turn
