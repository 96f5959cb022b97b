"""What a person says of one decision, action, risk or question. Repeating it changes nothing."""

from datetime import date
from typing import Any, TypedDict, Unpack
from uuid import UUID

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.engagements.selectors import members_of
from loomworks.errors import Conflict, Invalid, NotFound
from loomworks.record.access import Right, deciding
from loomworks.record.log import append_event, new_text
from loomworks.record.models import Text
from loomworks.record.vocabulary import EventKind
from loomworks.text import clean_line
from rooms.memory.actions import stale
from rooms.memory.models import AssertionVersion
from rooms.memory.readings import events
from rooms.memory.readings.actions import apply_corrections
from rooms.memory.readings.corrections import entry_id_of
from rooms.memory.readings.decisions.notes import refuse_private
from rooms.memory.readings.models import DeclinedSuggestion, Entry, EntryCorrection, Reading, Suggestion
from rooms.memory.readings.reader.notes import SUBJECT_LIMIT
from rooms.memory.readings.selectors import LIVE, get_entry
from rooms.memory.readings.verify import RECORDED
from rooms.memory.readings.vocabulary import Effect, EntryState, Kind, Outcome, states_of
from rooms.memory.selectors import current_version, get_assertion, history


class Changes(TypedDict, total=False):
    """Only what is given changes. An empty owner is nobody, and a `due_on` of None is no day."""

    kind: str
    subject: str
    outcome: str
    owner: str
    owner_id: UUID | None  # A member, in place of a name.
    due_on: date | None
    state: str
    ended_by: UUID | None  # The note that finished or superseded it.


def correct_entry(*, engagement: Engagement, actor: ActorRef, entry_id: UUID, **changes: Unpack[Changes]) -> Entry:
    """Its owner may close, reopen or re-date an action whatever their designation."""
    with deciding(engagement=engagement, actor=actor, right=Right.ADD):
        entry = get_entry(engagement=engagement, entry_id=entry_id)
        is_theirs = entry.kind == Kind.ACTION and entry.assignments.filter(person=actor.responsible).exists()
        is_upkeep = changes.keys() <= {"state", "due_on", "ended_by"} and changes.get("state") != EntryState.STRUCK
        with deciding(engagement=engagement, actor=actor, right=Right.ADD if is_theirs and is_upkeep else Right.DECIDE):
            _refuse_ended(entry.version)
            changes = _new_to(entry, _checked(engagement, changes.get("kind", entry.kind), changes))
            if changes:
                correction = entry.correction or _blank(entry.version, entry.kind, entry.start, entry.end, id=entry.id)
                _record(engagement, actor, correction, _event_for(changes), changes)
            return get_entry(engagement=engagement, entry_id=entry_id)


def close_entry(*, engagement: Engagement, actor: ActorRef, entry_id: UUID) -> Entry:
    return correct_entry(engagement=engagement, actor=actor, entry_id=entry_id, state=EntryState.DONE)


def reopen_entry(*, engagement: Engagement, actor: ActorRef, entry_id: UUID) -> Entry:
    """Also brings back one that was struck or superseded."""
    return correct_entry(engagement=engagement, actor=actor, entry_id=entry_id, state="")


def strike_entry(*, engagement: Engagement, actor: ActorRef, entry_id: UUID) -> Entry:
    """For "That is not a decision"."""
    return correct_entry(engagement=engagement, actor=actor, entry_id=entry_id, state=EntryState.STRUCK)


def add_entry(
    *,
    engagement: Engagement,
    actor: ActorRef,
    assertion_id: UUID,
    version: int,
    words: str = "",
    **changes: Unpack[Changes],
) -> Entry:
    """One that the reader missed. `words` quote the part of the note that states it; by default, all of it."""
    kind = changes.get("kind", "")
    with deciding(engagement=engagement, actor=actor):
        note = get_assertion(engagement=engagement, assertion_id=assertion_id)
        seen = next((each for each in history(note) if each.number == version and each.state in LIVE), None)
        if seen is None:
            raise stale(current_version(note), version)
        _refuse_ended(seen)
        if not Reading.objects.filter(version=seen).exists():
            raise Conflict(f"Note {note} is still being read. Try again in a moment.", code="not_read")
        words, changes = words.strip() or seen.content, _checked(engagement, kind, changes)
        if (start := seen.content.find(words)) < 0:
            raise Invalid(f"Note {note} does not have those words. Quote it exactly.", code="not_quoted")
        end = start + len(words)
        if there := Entry.objects.filter(version=seen, kind=kind, start__lt=end, end__gt=start).first():
            if there.state == EntryState.STRUCK:
                changes.setdefault("state", "")
            return correct_entry(engagement=engagement, actor=actor, entry_id=there.id, **changes)
        id = entry_id_of(seen, f"added at {engagement.position}", start)
        correction = _blank(seen, kind, start, end, id=id)
        correction.read_as = ""
        _record(engagement, actor, correction, events.ADDED, changes)
        return get_entry(engagement=engagement, entry_id=id)


def accept_suggestion(*, engagement: Engagement, actor: ActorRef, suggestion_id: UUID) -> Entry:
    with deciding(engagement=engagement, actor=actor, right=Right.ADD):
        suggestion = _suggestion(engagement, suggestion_id)
        _refuse_ended(suggestion.later)
        state = EntryState.DONE if suggestion.effect == Effect.FINISHES else EntryState.SUPERSEDED
        later = suggestion.later.assertion_id
        return correct_entry(
            engagement=engagement, actor=actor, entry_id=suggestion.entry_id, state=state, ended_by=later
        )


def decline_suggestion(*, engagement: Engagement, actor: ActorRef, suggestion_id: UUID) -> Entry:
    with deciding(engagement=engagement, actor=actor):
        suggestion = _suggestion(engagement, suggestion_id)
        earlier, later = suggestion.entry.version, suggestion.later.assertion_id
        row, is_new = DeclinedSuggestion.objects.get_or_create(
            engagement=engagement, assertion_id=earlier.assertion_id, later_id=later
        )
        if is_new:
            data = {"id": row.id, "number": earlier.display_number, "later": later}
            append_event(
                engagement=engagement, actor=actor, kind=events.DECLINED, subject_id=earlier.assertion_id, data=data
            )
        return get_entry(engagement=engagement, entry_id=suggestion.entry_id)


def _suggestion(engagement: Engagement, suggestion_id: UUID) -> Suggestion:
    if found := Suggestion.objects.filter(engagement=engagement, id=suggestion_id).first():
        return found
    raise NotFound("There is no such suggestion in this project.")


def _refuse_ended(version: AssertionVersion) -> None:
    refuse_private(version.assertion)
    if version.state not in LIVE:
        raise Conflict(f"Note #{version.display_number} has changed or gone. Look at it again.", code="stale_version")


def _blank(version: AssertionVersion, kind: str, start: int, end: int, *, id: UUID) -> EntryCorrection:
    where = {"engagement_id": version.engagement_id, "assertion_id": version.assertion_id, "version": version}
    return EntryCorrection(id=id, start=start, end=end, read_as=kind, kind=kind, **where)


def _checked(engagement: Engagement, kind: str, changes: Changes) -> Changes:
    if kind not in Kind.values:
        raise Invalid(f"The kind must be one of {', '.join(Kind.values)}.")
    checked = changes.copy()
    if "state" in changes:
        checked["state"] = changes["state"] or states_of(kind)[0]
        if checked["state"] not in states_of(kind):
            raise Invalid(f"The state of this {kind} must be one of {', '.join(states_of(kind))}.")
    if "outcome" in changes and (kind != Kind.DECISION or changes["outcome"] not in Outcome.values):
        raise Invalid(f"Only a decision has an outcome, which is one of {', '.join(Outcome.values)}.")
    if changes.get("due_on") and kind == Kind.DECISION:
        raise Invalid("A decision has no due day.")
    if "subject" in changes:
        checked["subject"] = clean_line(changes["subject"], name="The subject", limit=SUBJECT_LIMIT, required=False)
    if owner_id := changes.get("owner_id"):
        if not (membership := members_of(engagement=engagement).filter(person=owner_id).first()):
            raise Invalid("That person is not a member of this project. Give a name instead.")
        checked["owner"] = membership.person.name
    elif "owner" in changes or "owner_id" in changes:
        checked["owner"] = clean_line(changes.get("owner", ""), name="The owner", limit=SUBJECT_LIMIT, required=False)
    if ended_by := changes.get("ended_by"):
        if checked.get("state") not in (EntryState.DONE, EntryState.DROPPED, EntryState.SUPERSEDED):
            raise Invalid("Name the note that ended it only when you close or supersede it.")
        refuse_private(get_assertion(engagement=engagement, assertion_id=ended_by))
    return checked


def _new_to(entry: Entry, changes: Changes) -> Any:
    """A form sends every field, and only those that differ are the person's word."""
    now = {"owner_id": entry.owner_member_id, "ended_by": entry.ended_by_id}
    given = {name: value for name, value in changes.items() if value is not None or name == "due_on"}
    new = {name for name, value in given.items() if value != (now[name] if name in now else getattr(entry, name))}
    for together in ({"owner", "owner_id"}, {"state", "ended_by"}):
        new |= together if new & together else set()
    return {name: value for name, value in given.items() if name in new}


def _event_for(changes: Changes) -> EventKind:
    if changes.keys() <= {"owner", "owner_id"}:
        return events.REASSIGNED
    if changes.keys() == {"due_on"}:
        return events.REDATED
    if changes.keys() <= {"state", "ended_by"}:
        if changes["state"] in (EntryState.OPEN, EntryState.STANDING):
            return events.REOPENED
        return events.STRUCK if changes["state"] == EntryState.STRUCK else events.CLOSED
    return events.CORRECTED


def _record(engagement: Engagement, actor: ActorRef, row: EntryCorrection, kind: EventKind, changes: Changes) -> None:
    texts: dict[str, Text] = {}
    if "subject" in changes:
        row.subject = texts["subject"] = new_text(engagement, changes["subject"])
    if "owner" in changes:
        row.owner = texts["owner"] = new_text(engagement, changes["owner"])
        row.owner_member_id = changes.get("owner_id")
    if "due_on" in changes:
        row.due_is_set, row.due_on = True, changes["due_on"]
    if "state" in changes:
        row.state, row.ended_by_id = changes["state"], changes.get("ended_by")
    row.kind, row.outcome = changes.get("kind", row.kind), changes.get("outcome", row.outcome)
    data = {column: getattr(row, column) for column in RECORDED}
    data |= {"id": row.id, "number": row.version.display_number, "changed": sorted(changes)}
    event = append_event(
        engagement=engagement, actor=actor, kind=kind, subject_id=row.assertion_id, data=data, texts=texts
    )
    row.position, row.corrected_by = event.position, actor.responsible
    row.state_set_at = event.at if "state" in changes else row.state_set_at
    row.save()
    apply_corrections(engagement, AssertionVersion.objects.filter(assertion=row.assertion_id))
