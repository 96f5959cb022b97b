"""Holding project notes, listing them, and deciding on them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from django.urls import reverse

from companion.context import Context
from companion.handlers.delegated import grant_delegation
from companion.handlers.personal import hold_in, remember_about_me
from companion.handlers.targets import NOT_UNDERSTOOD, number_in_both, unheld_statement
from companion.intents import Intent
from companion.language import guards
from companion.language.guards import Target
from companion.language.privacy import confided
from companion.outcomes import Button, Outcome, bulleted, excerpt, note_source, project_buttons
from companion.responder import cards_in_question
from companion.selectors import last_held, notes_numbered
from companion.wording import Say
from delegation.grants.phrases import is_grant
from delegation.grants.scope import names_of
from loomworks.text import counted
from rooms.memory.actions import BATCH_LIMIT
from rooms.memory.decisions import commit_notes, discard_notes
from rooms.memory.models import AssertionVersion, State
from rooms.memory.selectors import held_versions, visible_tally

NUMBERS_NAMED = 10


@dataclass(frozen=True)
class Decision:
    intent: Intent
    guard: Callable[[str], Target | None]
    write: Callable[..., list[AssertionVersion]]
    done: Say
    verb: str


COMMIT = Decision(Intent.COMMIT_ASSERTION, guards.commit_target, commit_notes, Say.NOTES_SAVED, "confirm")
DISCARD = Decision(Intent.DISCARD_HELD, guards.discard_target, discard_notes, Say.NOTES_DISMISSED, "dismiss")


def add_knowledge(context: Context) -> Outcome:
    if confided(context.message) is not None:
        return Outcome(Say.NOT_FOR_AGENTS) if context.is_agent else remember_about_me(context)
    if context.engagement is None:
        keep = Button(label="Hold in Your space", intent=Intent.REMEMBER_ABOUT_ME)
        return Outcome(Say.HELD_NOWHERE, buttons=[*project_buttons(context.projects, Intent.ADD_KNOWLEDGE), keep])
    if context.project is None:
        return remember_about_me(context)
    # Whatever its label, a permission must never become an ordinary note that looks as if it had force.
    if is_grant(context.message, names_of(context.projects)) and not context.is_agent:
        return grant_delegation(context)
    return hold_in(context.project, context)


def commit_assertion(context: Context) -> Outcome:
    return _decide(context, COMMIT)


def discard_held(context: Context) -> Outcome:
    return _decide(context, DISCARD)


def show_held(context: Context) -> Outcome:
    places = [place for place in (context.project, None if context.is_agent else context.person.space) if place]
    counts = {place: count for place in places if (count := visible_tally(place).held)}
    if not counts:
        return Outcome(Say.NONE_HELD, sources=[])
    shown = [(note, place) for place in counts for note in held_versions(place).reverse()[: context.rows_shown]]
    sources = [note_source(note, personal=place.is_personal) for note, place in shown]
    lines = [
        f"{'Your space ' * place.is_personal}#{note.display_number}: {excerpt(note.content)}" for note, place in shown
    ]
    return Outcome(
        Say.HELD_LIST,
        {
            "count": " and ".join(f"{counted(count, 'held note')} in {place.name}" for place, count in counts.items()),
            "lines": bulleted(lines, of=sum(counts.values())),
        },
        sources=sources,
        notes=[note for note, _ in shown],
        buttons=[
            Button(label=f"See all in {place.name}", url=f"{reverse('memory:room', args=[place.id])}?show=held")
            for place, count in counts.items()
            if count > context.rows_shown
        ],
    )


def _decide(context: Context, decision: Decision) -> Outcome:
    target = decision.guard(context.message)
    if target and target.kind == "that" and (said := unheld_statement(context)):
        if decision is COMMIT and (said.wording in NOT_UNDERSTOOD or said.is_models_words):
            return add_knowledge(replace(context, message=said.message, spoken=said.spoken, taking_up=said))
        hold = Button(label="Hold what I just said", say=said.message, intent=Intent.ADD_KNOWLEDGE)
        return Outcome(Say.WHICH_THAT, notes=cards_in_question(context), buttons=[hold] if decision is COMMIT else [])
    that = last_held(context.conversation) if target and target.kind == "that" else None
    if that and that.engagement_id == context.person.space.id:
        return Outcome(Say.CARD_ONLY, notes=[that])
    if context.engagement is None:
        return Outcome(Say.NO_PROJECT, buttons=project_buttons(context.projects, decision.intent))
    if context.project is None:
        return Outcome(Say.CARD_ONLY, notes=cards_in_question(context))
    if target is None or (target.kind == "that" and (that is None or that.engagement_id != context.project.id)):
        cards = cards_in_question(context) or list(held_versions(context.project).reverse()[:3])
        example = f"{decision.verb} #{cards[0].display_number if cards else 12}"
        return Outcome(Say.WHICH_HELD, {"example": example}, notes=cards)

    if target.kind == "numbers":
        if unclear := number_in_both(context, target.numbers[: BATCH_LIMIT + 1]):
            return unclear
        found = notes_numbered(context.project, target.numbers[: BATCH_LIMIT + 1])
        if missing := [number for number in target.numbers if number not in found]:
            return Outcome(Say.NO_SUCH_NOTE, {"number": missing[0]})
        notes = [found[number] for number in target.numbers]
    else:
        notes = [that] if that else list(held_versions(context.project)[:BATCH_LIMIT])
    return _apply(context, decision, notes, everything=target.kind == "all")


def _apply(context: Context, decision: Decision, notes: list[AssertionVersion], *, everything: bool) -> Outcome:
    if not notes:
        return Outcome(Say.NONE_TO_DECIDE, notes=cards_in_question(context))
    if settled := next((note for note in notes if note.state != State.HELD), None):
        facts = {"number": settled.display_number, "state": State(settled.state).label}
        return Outcome(Say.NOT_HELD, facts, notes=[settled])
    decision.write(engagement=context.here, actor=context.actor, items=[(n.assertion_id, n.number) for n in notes])
    left = visible_tally(context.here).held if everything else 0
    rest = f" {left:,} more still held; say it again for those." if left else ""
    facts = {"notes": _named(notes), "project": context.here.name, "rest": rest}
    return Outcome(decision.done, facts, notes=notes[: context.rows_shown])


def _named(notes: Sequence[AssertionVersion]) -> str:
    if len(notes) > NUMBERS_NAMED:
        return counted(len(notes), "note")
    return f"note{'s' * (len(notes) > 1)} {', '.join(f'#{note.display_number}' for note in notes)}"
