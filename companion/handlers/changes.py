"""Changing a note. Words that the team will see wait for a yes, unless one names one's own held note by number."""

from companion.context import Context
from companion.handlers.targets import number_in_both
from companion.language import guards
from companion.language.guards import Target
from companion.language.note_text import changed_text, read_change
from companion.outcomes import Button, Offer, Outcome, excerpt, note_source, where_held
from companion.responder import cards_in_question
from companion.selectors import last_held, notes_by_id, notes_numbered, saved_notes_about
from companion.wording import Say
from loomworks.record.access import Right, access_engagement
from rooms.memory.actions import revise_note
from rooms.memory.models import AssertionVersion, State


def change_assertion(context: Context) -> Outcome:
    change = read_change(context.message)
    if change is None:
        return _explain(context, cards_in_question(context))
    if unclear := number_in_both(context, change.target.numbers):
        return unclear
    notes = _named(context, change.target)
    if change.target.kind == "numbers" and not notes:
        return Outcome(Say.NO_SUCH_NOTE, {"number": change.target.numbers[0]})
    text = changed_text(change, notes[0].content) if len(notes) == 1 else None
    if text is None:
        return _explain(context, notes)

    (note,) = notes
    number, personal = note.display_number, note.engagement_id == context.person.space.id
    if note.state not in (State.HELD, State.COMMITTED):
        return Outcome(Say.NOT_HELD, {"number": number, "state": State(note.state).label})
    if text == note.content:
        return Outcome(Say.ALREADY_SAYS, {"number": number})
    is_held = note.state == State.HELD
    is_own = is_held and note.author_person_id == context.person.id and not note.author_agent_id
    # Chat never saves a personal note, so its new version waits on a card like any other.
    unseen = note.is_private or personal
    if unseen or (is_own and change.target.kind == "numbers"):
        held = revise_note(
            engagement=note.engagement,
            actor=context.holder if unseen else context.actor,
            assertion=note.assertion,
            version=note.number,
            content=text,
            how=context.how,
        )
        return changed_and_held(held)
    right = Right.ADD if is_own else Right.DECIDE
    access_engagement(actor=context.actor, engagement_id=note.engagement_id, right=right)
    return Outcome(
        Say.HELD_CHANGE_PROPOSED if is_held else Say.CHANGE_PROPOSED,
        {"number": number, "old": excerpt(note.content), "new": text},
        sources=[note_source(note, personal=False)],
        offers=[Offer(note, text)],
    )


def changed_and_held(held: AssertionVersion) -> Outcome:
    facts = {"number": held.display_number, "text": held.content, "where": where_held(held)}
    return Outcome(Say.HELD_NOTE_CHANGED, facts, notes=[held], held=held)


def _named(context: Context, target: Target) -> list[AssertionVersion]:
    if target.kind == "numbers":
        return list(notes_numbered(context.here, target.numbers).values())
    if target.kind == "topic":
        return saved_notes_about(context.here, target.topic, limit=3)
    that = last_held(context.conversation)
    if that is None or that.engagement_id not in (context.here.id, context.person.space.id):
        return []
    return list(notes_by_id([that.assertion_id]).values())


def _explain(context: Context, notes: list[AssertionVersion]) -> Outcome:
    if notes and guards.asks_to_withdraw(context.message):
        link = note_source(notes[0], personal=False)
        return Outcome(
            Say.WITHDRAW_ON_PAGE, buttons=[Button(label=f"Open #{notes[0].display_number}", url=link["url"])]
        )
    return Outcome(Say.HOW_TO_CHANGE, {"number": notes[0].display_number if notes else 12}, notes=notes)
