"""General conversation, and every turn that was not understood. Nothing here has a route to a write."""

from django.db.models import QuerySet
from pydantic import BaseModel

from companion import wording
from companion.classifier.classify import Classification
from companion.context import Context
from companion.intents import OUT_OF_REACH, Intent
from companion.language import guards
from companion.language.claims import claims_an_action, sentences_of
from companion.language.talk import asks_for_outside_act, pleasantry_for
from companion.models import Turn
from companion.outcomes import Button, Outcome, note_source
from companion.selectors import last_held, notes_numbered, saved_notes_about
from companion.wording import Say
from delegation.grants.selectors import pending_cards
from loomworks.inference.gateway.calls import FailureKind, ModelFailure, as_data, ask_model, is_trusted
from loomworks.teams.briefs.selectors import brief_parts
from loomworks.teams.preferences.selectors import settings_of
from loomworks.text import UNSTORABLE
from rooms.memory.models import AssertionVersion, State

EARLIER_TURNS = 4
PERSONAL_NOTES = 5
LONGEST_PART = 4000
SYSTEM = (
    "You are the Companion in Loomworks, a team's project memory. This turn is conversation only. You have no tools: "
    "you cannot save, send, change or start anything, so never say or imply that you did, are doing or will. You have "
    "not seen the project's notes, so state no fact about the project; suggest asking a direct question, which is "
    "answered from the notes with sources. Use the brief and the personal notes only where they help. Be warm and "
    "plain, answer in the person's language, and write plain text with no markup."
)
LENGTHS = {"short": "one or two sentences", "normal": "a short paragraph", "detailed": "up to three paragraphs"}


class Talk(BaseModel):
    reply: str


def respond(context: Context, classification: Classification) -> Outcome:
    if classification.label == OUT_OF_REACH and not classification.unsure:
        return Outcome(Say.OUT_OF_REACH, buttons=_ways_on(context))
    if guards.touches_a_decision(context.message):
        approvals = pending_cards(person=context.person).filter(engagement=context.project)
        return Outcome(
            Say.VAGUE,
            notes=cards_in_question(context),
            approval_ids=[] if context.is_agent else [card.id for card in approvals[:3]],
            buttons=_ways_on(context) if classification.unsure else (),
        )
    if classification.unsure:
        return Outcome(Say.UNSURE, buttons=_ways_on(context))
    if asks_for_outside_act(context.message):
        return Outcome(Say.OUT_OF_REACH, buttons=_ways_on(context))
    # A model that has just failed to classify is not waited for twice.
    return _talk(context) if is_trusted() and not classification.failure else _servers_words(context)


def cards_in_question(context: Context) -> list[AssertionVersion]:
    """The notes that an unclear instruction might be about: those it numbers, or else the last one held."""
    numbers = guards.numbers_in(context.message)[: context.rows_shown]
    if numbers and context.engagement:
        return list(notes_numbered(context.engagement, numbers).values())
    held = last_held(context.conversation)
    within_reach = {context.person.space.id, context.engagement and context.engagement.id}
    return [held] if held and held.state == State.HELD and held.engagement_id in within_reach else []


def aside_for(failure: FailureKind | None) -> str:
    if failure is None:
        return ""
    return wording.ALLOWANCE_SPENT if failure == FailureKind.ALLOWANCE_SPENT else wording.MODEL_UNAVAILABLE


def _ways_on(context: Context) -> list[Button]:
    """So that nothing a person said is dropped."""
    return [
        Button(label="Hold as a note", intent=Intent.ADD_KNOWLEDGE),
        Button(label="Search for it", intent=Intent.ASK_ABOUT_PAST_INPUT),
        *([] if context.is_agent else [Button(label="Hold in Your space", intent=Intent.REMEMBER_ABOUT_ME)]),
    ]


def _servers_words(context: Context, aside: str = "") -> Outcome:
    if pleasantry := pleasantry_for(context.message):
        return Outcome(Say.SMALL_TALK, {"pleasantry": pleasantry}, aside=aside)
    return Outcome(Say.NO_OPINION, buttons=_ways_on(context), aside=aside)


def _talk(context: Context) -> Outcome:
    personal = (
        [] if context.is_agent else saved_notes_about(context.person.space, context.message, limit=PERSONAL_NOTES)
    )
    try:
        reply = ask_model(
            person=context.person, purpose="converse", system=SYSTEM, prompt=_prompt(context, personal), schema=Talk
        )
    except ModelFailure as failure:
        return _servers_words(context, aside_for(failure.kind))
    sentences = sentences_of(UNSTORABLE.sub("\ufffd", reply.value.reply))
    kept = [sentence for sentence in sentences if not claims_an_action(sentence)]
    aside = wording.WORDS_REMOVED if len(kept) < len(sentences) else ""
    if not kept:
        return _servers_words(context, aside)
    sources = None if context.is_agent else [note_source(note, personal=True) for note in personal]
    return Outcome(Say.TALK, {"words": "".join(kept)}, sources=sources, model=reply.model, aside=aside)


def _prompt(context: Context, personal: list[AssertionVersion]) -> str:
    brief = brief_parts(engagement=context.project) if context.project else {}
    parts = [as_data("brief", text, part=part) for part, text in brief.items() if text]
    if not context.is_agent:
        parts.append(as_data("your_name", str(settings_of(person=context.person)["companion_name"])))
    parts += [as_data("personal_note", note.content[:LONGEST_PART]) for note in personal]
    for turn in reversed(_recent(context)):
        # Other turns quote project notes, and personal notes that may since have been forgotten.
        if turn.is_models_words and not turn.sources and turn.engagement == context.engagement:
            parts += [as_data("they_said", turn.message[:LONGEST_PART]), as_data("you_said", turn.reply[:LONGEST_PART])]
    parts.append(as_data("message", context.message))
    return "\n".join([*parts, f"Reply to the message in {LENGTHS[context.reply_length]}."])


def _recent(context: Context) -> QuerySet[Turn]:
    return context.conversation.turns.select_related("engagement").order_by("-created_at")[:EARLIER_TURNS]
