from typing import Any
from uuid import UUID

from loomworks.errors import Invalid
from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory import actions, decisions, moments, selectors
from rooms.memory.decisions import marking
from rooms.memory.models import AssertionVersion, How, State
from rooms.memory.room.actions import add_notes_once
from rooms.memory.room.api import shapes
from rooms.memory.room.api.shapes import NoteSerializer, NotesSerializer
from rooms.memory.room.decisions import add_dated, move_note
from rooms.memory.room.selectors import Rows, listed, tallied, within_days
from rooms.memory.room.story import Step, story_of

KEY_HEADER = "Idempotency-Key"
FILTERS = {"source_id": "assertion__source_id", "number": "status__display_number"}


def _add(call: Call, notes: list[dict[str, Any]], source: str | None = None) -> list[AssertionVersion]:
    new, key = [actions.NewNote(**note) for note in notes], call.request.headers.get(KEY_HEADER)
    return add_notes_once(engagement=call.engagement, actor=call.actor, notes=new, how=How.API, source=source, key=key)


def _seen(call: Call) -> list[decisions.Seen]:
    return [(item["id"], item["version"]) for item in call.body["items"]]


@operation("GET", right=Right.READ, query=shapes.NoteFilterSerializer, gives=NoteSerializer, paged=True)
def list_notes(call: Call) -> Rows:
    """List notes by number.

    A note with a committed version and a held one appears once for each. `corrections` are the retracted and
    superseded versions.
    """
    name, as_of, due = call.query.get("state") or "current", call.query.get("as_of"), call.query.get("due")
    if ((as_of or due) and name not in ("current", State.COMMITTED)) or (as_of and due):
        raise Invalid("`as_of` and `due` each list committed notes. Use one of them, and no other state.")
    narrowed = {column: call.query[field] for field, column in FILTERS.items() if field in call.query}
    if as_of:
        found = selectors.standing_versions(call.engagement, as_of=moments.position_at(call.engagement, as_of))
    else:
        found = selectors.due_for_review([call.engagement]) if due else listed(call.engagement, name)
    since, until = call.query.get("said_since"), call.query.get("said_until")
    found = within_days(found, since=since, until=until, order=call.query.get("order", ""))
    count = (
        None if as_of or due or narrowed or since or until else tallied(selectors.visible_tally(call.engagement), name)
    )
    return Rows(found.filter(**narrowed).select_related("status__rationale"), count)


@operation(
    "POST", right=Right.ADD, body=shapes.DatedNoteSerializer, gives=NoteSerializer, status=201, headers=[KEY_HEADER]
)
def create_note(call: Call) -> AssertionVersion:
    """Hold a note.

    Sending it again with the same `Idempotency-Key` gives the same note.
    """
    day = call.body.pop("said_on", None)
    return add_dated(lambda: _add(call, [call.body])[0], engagement=call.engagement, actor=call.actor, said_on=day)


@operation(
    "POST", right=Right.ADD, body=shapes.NoteBatchSerializer, gives=NotesSerializer, status=201, headers=[KEY_HEADER]
)
def create_notes(call: Call) -> dict[str, Any]:
    """Hold notes, all or none, as consecutive parts of one named source."""
    return {"results": _add(call, call.body["notes"], call.body["source"])}


@operation("GET", right=Right.READ, gives=shapes.NoteDetailSerializer)
def read_note(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Read a note: its committed version, or else the held one, or else the one that ended it."""
    return selectors.current_version(selectors.get_assertion(engagement=call.engagement, assertion_id=assertion_id))


@operation("GET", right=Right.READ, gives=shapes.NoteStepSerializer, paged=True)
def list_note_history(call: Call, assertion_id: UUID) -> list[Step]:
    """List who did what to a note, oldest first, with each revision's diff."""
    note = selectors.get_assertion(engagement=call.engagement, assertion_id=assertion_id)
    return story_of(note, selectors.history(note))


@operation("GET", right=Right.READ, query=shapes.NoteSpanSerializer, gives=shapes.NoteChangeSerializer, paged=True)
def list_note_changes(call: Call) -> moments.Changes:
    """List the notes that stand differently at one moment than at another: the retracted, then the newest first."""
    return moments.Changes(call.engagement, *moments.span_between(call.engagement, **call.query))


@operation("POST", right=Right.ADD, body=shapes.NoteRevisionSerializer, gives=NoteSerializer)
def revise_note(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Hold a new version. A committed one stands until this is committed."""
    note = selectors.get_assertion(engagement=call.engagement, assertion_id=assertion_id)
    return actions.revise_note(engagement=call.engagement, actor=call.actor, assertion=note, how=How.API, **call.body)


@operation("POST", right=Right.DECIDE, body=shapes.SeenVersionSerializer, gives=NoteSerializer)
def commit_note(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Commit a held version."""
    return decisions.commit_note(engagement=call.engagement, actor=call.actor, assertion_id=assertion_id, **call.body)


@operation("POST", right=Right.ADD, body=shapes.SeenVersionSerializer, gives=NoteSerializer)
def send_note(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Send a private note of yours for review. The team can then see it, and it stays held."""
    return decisions.send_note(engagement=call.engagement, actor=call.actor, assertion_id=assertion_id, **call.body)


@operation("POST", right=Right.ADD, body=shapes.SeenVersionSerializer, gives=NoteSerializer)
def discard_note(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Discard a held version. A Domain Expert may discard only a private note of their own."""
    return decisions.discard_note(engagement=call.engagement, actor=call.actor, assertion_id=assertion_id, **call.body)


@operation("POST", right=Right.DECIDE, body=shapes.NoteRetractionSerializer, gives=NoteSerializer)
def retract_note(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Retract a committed note, with a reason."""
    return decisions.retract_note(engagement=call.engagement, actor=call.actor, assertion_id=assertion_id, **call.body)


@operation("POST", right=Right.DECIDE, body=shapes.SeenNotesSerializer, gives=NotesSerializer)
def commit_notes(call: Call) -> dict[str, Any]:
    """Commit held versions, all or none."""
    return {"results": decisions.commit_notes(engagement=call.engagement, actor=call.actor, items=_seen(call))}


@operation("POST", right=Right.DECIDE, body=shapes.SeenNotesSerializer, gives=NotesSerializer)
def discard_notes(call: Call) -> dict[str, Any]:
    """Discard held versions, all or none."""
    return {"results": decisions.discard_notes(engagement=call.engagement, actor=call.actor, items=_seen(call))}


@operation("POST", right=Right.DECIDE, body=shapes.NoteMoveSerializer, gives=NoteSerializer)
def move_held_note(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Move a held note to another project of yours. Gives the note there, still held."""
    return move_note(
        engagement=call.engagement,
        actor=call.actor,
        assertion_id=assertion_id,
        version=call.body["version"],
        target_id=call.body["engagement_id"],
    )


@operation("POST", right=Right.DECIDE, body=shapes.InternalMarkSerializer, gives=NoteSerializer)
def mark_note_internal(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Keep a note out of drafts for outside readers, or let it in again."""
    note = marking.mark_note(engagement=call.engagement, actor=call.actor, assertion_id=assertion_id, **call.body)
    return selectors.current_version(note)


@operation("POST", right=Right.DECIDE, body=shapes.ReviewDateSerializer, gives=NoteSerializer)
def set_note_review_date(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Set or clear the day on which a note comes to the inbox for review."""
    note = marking.set_review_date(engagement=call.engagement, actor=call.actor, assertion_id=assertion_id, **call.body)
    return selectors.current_version(note)


@operation("POST", right=Right.DECIDE, body=shapes.NoteKeepingSerializer, gives=NoteSerializer)
def keep_reviewed_note(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Keep a note that was due for review."""
    return marking.keep_note(engagement=call.engagement, actor=call.actor, assertion_id=assertion_id, **call.body)
