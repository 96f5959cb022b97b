"""Decisions made while reviewing: a whole section or source at once, and moving a note that is in the wrong project."""

from collections.abc import Callable, Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Q

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.record.access import Right, access_engagement, deciding
from loomworks.record.log import append_event, lock_engagement
from loomworks.record.models import Event
from rooms.memory import events
from rooms.memory.actions import BATCH_LIMIT, NewNote, add_notes
from rooms.memory.decisions import commit_notes, discard_note, discard_notes
from rooms.memory.models import Assertion, AssertionVersion, How, Source, State
from rooms.memory.readings.decisions.notes import set_note_day
from rooms.memory.selectors import current_version, get_assertion, history
from rooms.memory.uploads.waiting import set_aside

VERBS = {"commit": commit_notes, "discard": discard_notes}


def decide_source(
    *,
    engagement: Engagement,
    actor: ActorRef,
    source: Source,
    verb: str,
    position: int,
    heading: Sequence[str] | None = None,
    leave_boilerplate: bool = False,
) -> int:
    """Decide on what was held at `position`, when the person looked. Anything added or edited since stays held.

    Each thousand notes is a transaction of its own, so that a long file does not keep everybody else waiting.
    """
    if position > engagement.position:
        raise Conflict(
            f"The record ends at position {engagement.position}. Read the source again.", code="stale_version"
        )
    waiting = AssertionVersion.objects.filter(
        status__engagement=engagement, status__state=State.HELD, assertion__source=source, position__lte=position
    )
    if leave_boilerplate:
        waiting = waiting.exclude(id__in=set_aside([engagement]).values("id"))
    if heading is not None:
        waiting = waiting.filter(
            Q(status__heading=list(heading)) | Q(status__heading__isnull=True, assertion__heading=list(heading))
        )
    decided = 0
    while True:
        with deciding(engagement=engagement, actor=actor):
            items = list(waiting.order_by("status__display_number").values_list("assertion_id", "number")[:BATCH_LIMIT])
            if not items:
                return decided
            decided += len(VERBS[verb](engagement=engagement, actor=actor, items=items))


def move_note(
    *, engagement: Engagement, actor: ActorRef, assertion_id: UUID, version: int, target_id: UUID
) -> AssertionVersion:
    """Dismiss a held note here and hold its words in the other project, where it still waits for a person."""
    target = access_engagement(actor=actor, engagement_id=target_id, right=Right.ADD).engagement
    if target == engagement:
        raise Invalid("The note is already in that project.")
    with transaction.atomic():
        for each in sorted((engagement, target), key=lambda project: project.id):
            lock_engagement(each)
        with deciding(engagement=engagement, actor=actor):
            note = get_assertion(engagement=engagement, assertion_id=assertion_id)
            return _moved_before(note, version, target) or _move(engagement, actor, note, version, target)


def _moved_before(note: Assertion, version: int, target: Engagement) -> AssertionVersion | None:
    event = Event.objects.filter(subject_id=note.id, kind=events.MOVED.name).first()
    if event is None or (event.data["version"], event.data["to"]) != (version, str(target.id)):
        return None
    return current_version(get_assertion(engagement=target, assertion_id=event.data["as"]))


def _move(
    engagement: Engagement, actor: ActorRef, note: Assertion, version: int, target: Engagement
) -> AssertionVersion:
    versions = history(note)
    if versions[-1].state != State.HELD or any(each.status.committed_position for each in versions):
        raise Conflict(f"Only a held note that was never saved can move, and {note} is not one.", code="wrong_state")
    held = discard_note(engagement=engagement, actor=actor, assertion_id=note.id, version=version)
    # The mover answers for the new note, so whoever said it first is credited in its place.
    credit = (
        "" if held.is_private or held.author_name == actor.responsible.name else f"first added by {held.author_name}"
    )
    # Moving is not sending: what only the mover has seen is still theirs. A file's passage keeps no such secret.
    private = held.is_private or (engagement.is_personal and not (note.heading or note.source))
    copy = NewNote(
        held.content,
        held.normative_force,
        note.heading,
        credit,
        held.layout,
        internal=note.is_internal,
        private=private,
    )
    (moved,) = add_notes(engagement=target, actor=actor, notes=[copy], how=How.MOVED)
    data = {"number": note.display_number, "version": version, "to": target.id, "as": moved.assertion_id}
    append_event(engagement=engagement, actor=actor, kind=events.MOVED, subject_id=note.id, data=data)
    return moved


def add_dated(
    add: Callable[[], AssertionVersion], *, engagement: Engagement, actor: ActorRef, said_on: str | None
) -> AssertionVersion:
    """Add a note together with the day that a person gives it. If the day is refused, nothing is added."""
    if not said_on:
        return add()
    with deciding(engagement=engagement, actor=actor, right=Right.ADD):
        added = add()
        set_note_day(engagement=engagement, actor=actor, assertion_id=added.assertion_id, said_on=said_on)
        return added
