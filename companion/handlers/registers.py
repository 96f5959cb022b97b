"""Closing, reopening, reassigning and re-dating an action, as the person."""

import re

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from companion.context import Context
from companion.intents import Intent
from companion.language.action_requests import (
    ActionRequest,
    action_instruction,
    action_request,
    due_day_in,
    words_about_an_action,
)
from companion.outcomes import Button, Outcome, Source, bulleted, excerpt, note_source
from companion.wording import Say
from loomworks.language.dates import long_date
from loomworks.language.words import content_terms
from rooms.memory.readings.decisions.entries import Changes, correct_entry
from rooms.memory.readings.models import Entry
from rooms.memory.readings.owners import Members
from rooms.memory.readings.selectors import entries
from rooms.memory.readings.vocabulary import EntryState, Kind

OFFERED = 5
NAME = re.compile(r"(?:the \w+|[^\W\d_a-z][\w.'’-]*)(?: (?:and |van |de |von )?[^\W\d_a-z][\w.'’-]*){0,3}")
# What each button says, which is itself an instruction that the guard accepts.
SENTENCES = {
    "done": "Mark {action} as done",
    "dropped": "Mark {action} as dropped",
    "open": "Reopen {action}",
    "owner": "Reassign {action} to {value}",
    "due": "Move {action} to {value}",
}


def update_action(context: Context) -> Outcome:
    instruction = action_instruction(context.message)
    request = instruction or action_request(context.message)
    if request is None:
        return _offer(context, ActionRequest("done", words_about_an_action(context.message)))
    changes = _changes(context, request)
    if changes is None:
        return Outcome(Say.WHICH_OWNER if request.act == "owner" else Say.WHICH_DAY, buttons=[_page(context)])
    named = _named(context, request)
    meant = [each for each in named if (each.state == EntryState.OPEN) != (request.act == "open")]
    if not meant and len(named) == 1:
        return _already(named[0])
    if instruction is None or len(meant) != 1:
        return _offer(context, request, meant)
    (before,) = meant
    after = correct_entry(engagement=context.here, actor=context.actor, entry_id=before.id, **changes)
    if _standing(after) == _standing(before) and after.owner_member_id == before.owner_member_id:
        return _already(after)
    facts = {"action": excerpt(after.text), "old": _standing(before), "new": _standing(after)}
    undo = [] if after.state == EntryState.OPEN else [_button(context, ActionRequest("open", ""), after)]
    return Outcome(Say.ACTION_CHANGED, facts, sources=_sources([after]), buttons=[*undo, _page(context)])


def _changes(context: Context, request: ActionRequest) -> Changes | None:
    """None when the new owner or day is not clear."""
    if request.act == "due":
        day = due_day_in(request.value, today=timezone.localdate())
        return Changes(due_on=day) if day else None
    if request.act != "owner":
        return Changes(state=request.act)
    name = request.value
    if name.casefold() in ("me", "myself"):
        return Changes(owner_id=context.person.id)
    if name.casefold() == "nobody":
        return Changes(owner="")
    if not re.search(r"[,&/+]| and ", name) and (members := Members.of(context.here).named(name)):
        return Changes(owner_id=members[0])
    is_a_day = due_day_in(name, today=timezone.localdate()) is not None and name not in ("April", "May", "June")
    return Changes(owner=name) if NAME.fullmatch(name) and not is_a_day else None


def _actions(context: Context) -> QuerySet[Entry]:
    return entries(context.here, Kind.ACTION)


def _named(context: Context, request: ActionRequest) -> list[Entry]:
    """Every word that the person used for it must be the action's own."""
    if request.number:
        number, place = request.number
        found = _in_note(context, number)
        found = found if place is None else found[place - 1 : place]
        return list(_actions(context).filter(id__in=[each.carried_from or each.id for each in found]))
    if request.points_back:
        shown = (context.previous and context.previous.sources) or []
        return list(_actions(context).filter(version__assertion__in=[each["item_id"] for each in shown]))
    wanted = set(content_terms(request.words))
    is_mine = re.match(r"my\b", request.target, re.I)
    actions = entries(context.here, Kind.ACTION, member=context.person if is_mine else None)
    if not wanted:
        return list(actions) if is_mine else []
    return [each for each in actions.filter(_may_have(max(wanted, key=len))) if wanted <= _terms(each)]


def _may_have(term: str) -> Q:
    """Narrows the rows to read. A stem ends differently from its word, and SQLite folds the case of ASCII only."""
    start = term[:3]
    if not start.isascii() or not start.isalpha():
        return Q()
    return Q(version__text__body__icontains=start) | Q(owner__icontains=start) | Q(subject__icontains=start)


def _terms(action: Entry) -> set[str]:
    return set(content_terms(f"{action.text} {action.owner} {action.subject}"))


def _in_note(context: Context, number: int) -> list[Entry]:
    return list(entries(context.here, Kind.ACTION, repeats=True).filter(display_number=number).order_by("start"))


def _offer(context: Context, request: ActionRequest, meant: list[Entry] | None = None) -> Outcome:
    """Nothing changes. The likeliest actions are shown, each with the button that would change it."""
    likely = meant or _nearest(context, request)
    hold = Button(label="Hold as a note", intent=Intent.ADD_KNOWLEDGE)
    if not likely:
        return Outcome(Say.NO_SUCH_ACTION, sources=[], buttons=[_page(context), hold])
    shown = likely[::-1][:OFFERED]
    lines = (f"{_address(context, each).capitalize()}: {excerpt(each.text)} ({_standing(each)})" for each in shown)
    return Outcome(
        Say.WHICH_ACTION,
        {"lines": bulleted(lines, of=len(likely))},
        sources=_sources(shown),
        buttons=[*(_button(context, request, each) for each in shown), _page(context), *([] if meant else [hold])],
    )


def _nearest(context: Context, request: ActionRequest) -> list[Entry]:
    actions = _actions(context)
    actions = (actions.exclude if request.act == "open" else actions.filter)(state=EntryState.OPEN)
    if request.number:
        return []
    if not (wanted := set(content_terms(request.words))):
        return list(actions)
    shared = {each: len(wanted & _terms(each)) for each in actions}
    most = max(shared.values(), default=0)
    return [each for each, count in shared.items() if count == most > 0]


def _address(context: Context, action: Entry) -> str:
    siblings = _in_note(context, action.display_number)
    place = f"{siblings.index(action) + 1} of " if len(siblings) > 1 else ""
    return f"action {place}#{action.display_number}"


def _button(context: Context, request: ActionRequest, action: Entry) -> Button:
    sentence = SENTENCES[request.act].format(action=_address(context, action), value=request.value)
    return Button(label=sentence, say=sentence)


def _page(context: Context) -> Button:
    return Button(label="Open Actions", url=reverse("registers:action", args=[context.here.id]))


def _already(action: Entry) -> Outcome:
    facts = {"action": excerpt(action.text), "now": _standing(action)}
    return Outcome(Say.ACTION_UNCHANGED, facts, sources=_sources([action]))


def _standing(action: Entry) -> str:
    due = f"due {long_date(action.due_on)}" if action.due_on else ""
    return ", ".join(filter(None, [action.state, f"with {action.owner}" if action.owner else "", due]))


def _sources(actions: list[Entry]) -> list[Source]:
    return [note_source(version, personal=False) for version in dict.fromkeys(each.version for each in actions)]
