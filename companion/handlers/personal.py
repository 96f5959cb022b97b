"""Your space. It is always found from the signed-in account, whichever project is open."""

from collections.abc import Sequence
from dataclasses import replace

from django.urls import reverse

from companion.context import Context
from companion.handlers.delegated import grant_delegation
from companion.handlers.targets import unheld_statement
from companion.language import guards
from companion.language.guards import Target
from companion.language.note_text import note_text
from companion.language.privacy import confided
from companion.language.requests import names_permissions, personal_topic, shared_words
from companion.models import Turn
from companion.outcomes import Button, Offer, Outcome, Source, bulleted, excerpt, note_source, where_held
from companion.responder import cards_in_question
from companion.selectors import last_held, notes_by_id, notes_numbered, saved_notes_about
from companion.wording import STILL_FOR_ALL, Say
from delegation.grants.phrases import is_grant, recognise_revocation
from delegation.grants.scope import names_of, project_meant
from delegation.grants.selectors import standing_grants
from delegation.grants.terms import Capability
from loomworks.engagements.models import Engagement
from loomworks.text import counted
from rooms.memory.actions import add_note
from rooms.memory.models import AssertionVersion, State
from rooms.memory.selectors import standing_versions, tally_of

MOST_READ_OUT = 100
MOST_FORGOTTEN = 100


def hold_in(engagement: Engagement, context: Context) -> Outcome:
    if guards.asks_to_forget(context.message):
        return Outcome(Say.FORGET_WHAT)
    text = note_text(context.message)
    if not text:
        return Outcome(Say.NOTHING_TO_HOLD, notes=cards_in_question(context))
    # The update is the claim, so a second press of a button finds nothing to hold.
    if context.taking_up and not Turn.objects.filter(id=context.taking_up.id, taken_up=False).update(taken_up=True):
        return Outcome(Say.ALREADY_HELD)
    held = add_note(engagement=engagement, actor=context.holder, content=text, how=context.how)
    facts = {"text": held.content.rstrip(".。"), "where": where_held(held)}
    return Outcome(Say.NOTE_HELD, facts, notes=[held], held=held)


def remember_about_me(context: Context) -> Outcome:
    if is_grant(context.message, names_of(context.projects)):
        return grant_delegation(context)
    if confided(context.message) == "" and (said := unheld_statement(context)):  # "Save that to my space"
        context = replace(context, message=said.message, spoken=said.spoken, taking_up=said)
    return hold_in(context.person.space, context)


def recall_personal(context: Context) -> Outcome:
    space = context.person.space
    tally = tally_of(space)
    if not tally.saved:
        waiting = f" It has {counted(tally.held, 'held note')}, waiting for you." if tally.held else ""
        return Outcome(Say.NOTHING_PERSONAL, {"waiting": waiting}, sources=[])
    topic = personal_topic(context.message)
    if names_permissions(context.message):
        matches = [grant.version for grant in standing_grants(person=context.person)[:MOST_READ_OUT]]
    else:
        matches = saved_notes_about(space, topic, limit=context.rows_shown) if topic else []
    if topic and not matches:
        everything = Button(label="Read out all of Your space", say="What do you know about me?")
        return Outcome(
            Say.NO_PERSONAL_MATCH, {"count": counted(tally.saved, "saved note")}, sources=[], buttons=[everything]
        )
    notes = matches or list(standing_versions(space).reverse()[:MOST_READ_OUT])
    lines = bulleted((f"#{note.display_number}: {note.content}" for note in notes), of=0 if matches else tally.saved)
    return Outcome(
        Say.PERSONAL_MATCHES if matches else Say.PERSONAL_LIST,
        {"count": counted(tally.saved, "saved note"), "lines": lines},
        sources=_sources(notes),
        buttons=[Button(label="Open Your space", url=reverse("memory:room", args=[space.id]))],
    )


def forget_about_me(context: Context) -> Outcome:
    capabilities = recognise_revocation(context.message, names_of(context.projects))
    if capabilities is not None:
        return _revoke(context, capabilities)
    target = guards.forget_target(context.message)
    if target is None:
        return Outcome(Say.FORGET_WHAT)
    notes = _named(context, target)
    if held := [note for note in notes if note.state == State.HELD]:
        return Outcome(Say.CARD_ONLY, notes=held)
    notes = [note for note in notes if note.state == State.COMMITTED]
    if target.kind == "topic" and not notes:
        return Outcome(Say.NOTHING_TO_FORGET, sources=[], notes=_still_held(context, personal_topic(target.topic)))
    if target.kind == "topic" and len(notes) > 1:
        choices = [
            Button(label=f"Forget #{n.display_number}", say=f"Forget personal note #{n.display_number}") for n in notes
        ]
        return Outcome(Say.FORGET_WHICH, {"lines": _lines(notes)}, sources=_sources(notes), buttons=choices)
    return _propose(notes)


def _revoke(context: Context, capabilities: Sequence[Capability]) -> Outcome:
    grants = standing_grants(person=context.person).filter(capability__in=capabilities or list(Capability))
    project = project_meant(context.message, context.projects, open_project=context.project, default=None)
    if not grants.exists():
        return Outcome(Say.NEVER_ALLOWED, sources=[])
    if project is None:
        return _propose([grant.version for grant in grants[:MOST_FORGOTTEN]])
    proposal = _propose([grant.version for grant in grants.filter(scope_id=project.id)[:MOST_FORGOTTEN]])
    if not grants.filter(scope_id=None).exists():
        return proposal
    page = [Button(label="Open Permissions", url=reverse("grants:permissions"))]
    if proposal.offers:
        return replace(proposal, aside=STILL_FOR_ALL.format(project=project.name), buttons=page)
    return Outcome(Say.ONLY_FOR_ALL, {"project": project.name}, buttons=page)


def _still_held(context: Context, topic: str) -> list[AssertionVersion]:
    """The note that was last held, if it is the one meant: its card can dismiss it."""
    return [note for note in cards_in_question(context) if topic and shared_words(topic, note.content)]


def _named(context: Context, target: Target) -> list[AssertionVersion]:
    space = context.person.space
    if target.kind == "numbers":
        return list(notes_numbered(space, target.numbers[:MOST_FORGOTTEN]).values())
    if target.kind == "all":
        return list(standing_versions(space)[:MOST_FORGOTTEN])
    if target.kind == "that":
        return _just_mentioned(context)
    topic = personal_topic(target.topic)
    found = saved_notes_about(space, topic, limit=5) if topic else []
    most = max((shared_words(topic, note.content) for note in found), default=0)
    return [note for note in found if shared_words(topic, note.content) == most]


def _just_mentioned(context: Context) -> list[AssertionVersion]:
    """The one personal note that was just read out, or else the last one held."""
    read_out = [
        each for each in (context.previous and context.previous.sources) or [] if each["kind"] == "personal_note"
    ]
    if len(read_out) == 1:
        return list(notes_by_id([read_out[0]["item_id"]]).values())
    held = last_held(context.conversation)
    is_personal = held and held.engagement_id == context.person.space.id
    return list(notes_by_id([held.assertion_id]).values()) if held and is_personal else []


def _propose(notes: Sequence[AssertionVersion]) -> Outcome:
    if not notes:
        return Outcome(Say.NOTHING_TO_FORGET, sources=[])
    offers = [Offer(note) for note in notes]
    return Outcome(Say.FORGET_PROPOSED, {"lines": _lines(notes)}, sources=_sources(notes), offers=offers)


def _lines(notes: Sequence[AssertionVersion]) -> str:
    return bulleted(f"#{note.display_number}: {excerpt(note.content)}" for note in notes)


def _sources(notes: Sequence[AssertionVersion]) -> list[Source]:
    return [note_source(note, personal=True) for note in notes]
