"""An action, risk or question that is carried from meeting to meeting is one entry, with one state and owner.

So is a decision that one meeting's minutes tell more than once.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from uuid import UUID

from rooms.memory.models import State
from rooms.memory.readings.models import Entry, EntryCorrection
from rooms.memory.readings.owners import Members
from rooms.memory.readings.reader.notes import SUBJECT_LIMIT
from rooms.memory.readings.vocabulary import Basis, EntryState, Kind, states_of

LONGEST_SILENCE = timedelta(days=190)  # Two quarterly meetings.
CLOSED = (EntryState.DONE, EntryState.DROPPED)
SETTLED = ("state", "owner", "owner_member", "due_on", "ended_by", "carried_from")


def settle(entries: Sequence[Entry], members: Members) -> dict[UUID, list[UUID]]:
    """Set each entry's `SETTLED` columns, given whole families. Gives the members who own each."""
    families: dict[object, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: (entry.sort_day, entry.display_number, entry.start)):
        is_alone = entry.family is None or (entry.correction and entry.correction.state == EntryState.STRUCK)
        meeting = entry.sort_day if entry.kind == Kind.DECISION else None  # A person may have corrected either.
        families[entry.id if is_alone else (entry.family, meeting)].append(entry)
    owners = {}
    for thread in (thread for family in families.values() for thread in _threads(family)):
        # A note that is only held must change nothing that is saved.
        saved = [entry for entry in thread if entry.version.state == State.COMMITTED]
        for entry in thread:
            is_saved = entry.version.state == State.COMMITTED
            first = _listed_as(saved or thread)
            entry.carried_from = None if first is entry or first.sort_day > entry.sort_day else first.id
            owners[entry.id] = _take_latest(entry, saved if is_saved else [*saved, entry], members)
    return owners


def _listed_as(mentions: list[Entry]) -> Entry:
    """The first. Of a decision's wordings, the one that a person corrected, or else the formal or the fullest."""
    if mentions[0].kind != Kind.DECISION:
        return mentions[0]
    return max(mentions, key=lambda each: (bool(each.correction), each.basis == Basis.STRUCTURE, each.end - each.start))


def _threads(family: list[Entry]) -> Iterator[list[Entry]]:
    """Once it is done, or has long gone unmentioned, the same words are a new action: "Clerk to pay the wages"."""
    thread: list[Entry] = []
    closed_on: date | None = None
    for entry in family:
        state = entry.own.get("state")
        if thread:
            begins_again = closed_on and entry.sort_day > closed_on and state not in CLOSED
            if begins_again or entry.sort_day - thread[-1].sort_day > LONGEST_SILENCE:
                yield thread
                thread, closed_on = [], None
        thread.append(entry)
        if (said := entry.correction) and said.state_set_at:
            closed_on = said.state_set_at.date() if said.state in CLOSED else None
        elif state in CLOSED and entry.version.state == State.COMMITTED:
            closed_on = entry.sort_day
    yield thread


def _take_latest(entry: Entry, mentions: list[Entry], members: Members) -> list[UUID]:
    """A person's word outranks any mention, and a later mention an earlier one."""
    entry.state, entry.owner, entry.due_on, entry.ended_by_id = states_of(entry.kind)[0], "", None, None
    for mention in mentions:
        entry.state = mention.own.get("state") or entry.state
        entry.owner = mention.own.get("owner") or entry.owner
        entry.due_on = date.fromisoformat(due) if (due := mention.own.get("due_on")) else entry.due_on
        if ended_by := mention.own.get("ended_by"):
            entry.state, entry.ended_by_id = EntryState.SUPERSEDED, UUID(ended_by)
        elif mention.own.get("state") in CLOSED and mention is not mentions[0] and not entry.ended_by_id:
            entry.ended_by_id = mention.version.assertion_id
    owners = members.named(entry.owner)
    corrections: list[EntryCorrection] = [mention.correction for mention in mentions if mention.correction]
    for said in sorted(corrections, key=lambda said: said.position):
        if said.state in states_of(entry.kind):
            entry.state, entry.ended_by_id = said.state, said.ended_by_id
        if said.due_is_set:
            entry.due_on = said.due_on
        if said.owner:
            entry.owner = said.owner.body
            owners = [said.owner_member_id] if said.owner_member_id else members.named(entry.owner)
    entry.owner, entry.owner_member_id = entry.owner[:SUBJECT_LIMIT], next(iter(owners), None)
    return owners
