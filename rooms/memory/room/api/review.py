"""Sources, and the flags on held notes."""

from collections import defaultdict
from typing import Any
from uuid import UUID

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory import selectors
from rooms.memory.conflicts.actions import request_check
from rooms.memory.conflicts.contradictions import contradicting_versions, open_contradictions
from rooms.memory.conflicts.decisions import keep_both, replace_note
from rooms.memory.conflicts.selectors import check_states, live_flags
from rooms.memory.decisions import marking
from rooms.memory.models import AssertionVersion, State
from rooms.memory.room.api import shapes
from rooms.memory.room.decisions import decide_source
from rooms.memory.room.selectors import CountedSource, Rows, counted_sources, with_counts


def _with_flags(versions: list[AssertionVersion]) -> list[dict[str, Any]]:
    checks, flags = check_states(versions), defaultdict(list)
    for flag in (*live_flags().filter(held__in=versions), *open_contradictions().filter(held__in=versions)):
        flags[flag.held_id].append(flag)
    return [{"note": each, "check": checks[each.id], "flags": flags[each.id]} for each in versions]


def _decide(call: Call, source_id: UUID, verb: str) -> dict[str, int]:
    source = selectors.get_source(engagement=call.engagement, source_id=source_id)
    return {"count": decide_source(engagement=call.engagement, actor=call.actor, source=source, verb=verb, **call.body)}


@operation("GET", right=Right.READ, gives=shapes.NoteSourceSerializer, paged=True)
def list_note_sources(call: Call) -> Rows:
    """List the files and named batches that notes came from, newest first."""
    return counted_sources(call.engagement)


@operation("GET", right=Right.READ, gives=shapes.NoteSourceSerializer)
def read_note_source(call: Call, source_id: UUID) -> CountedSource:
    """Read a source, with its counts."""
    return with_counts(call.engagement, [selectors.get_source(engagement=call.engagement, source_id=source_id)])[0]


@operation("POST", right=Right.DECIDE, body=shapes.SourceDecisionSerializer, gives=shapes.DecidedCountSerializer)
def commit_source(call: Call, source_id: UUID) -> dict[str, int]:
    """Commit the held notes of a source, or of one section of it."""
    return _decide(call, source_id, "commit")


@operation("POST", right=Right.DECIDE, body=shapes.SourceDecisionSerializer, gives=shapes.DecidedCountSerializer)
def discard_source(call: Call, source_id: UUID) -> dict[str, int]:
    """Discard the held notes of a source, or of one section of it."""
    return _decide(call, source_id, "discard")


@operation("POST", right=Right.DECIDE, body=shapes.InternalMarkSerializer, gives=shapes.NoteSourceSerializer)
def mark_source_internal(call: Call, source_id: UUID) -> CountedSource:
    """Keep all of a source's notes out of drafts for outside readers, or let them in again."""
    source = marking.mark_source(engagement=call.engagement, actor=call.actor, source_id=source_id, **call.body)
    return with_counts(call.engagement, [source])[0]


@operation("GET", right=Right.READ, gives=shapes.FlaggedNoteSerializer, paged=True)
def list_flagged_notes(call: Call) -> Rows:
    """List the held notes that repeat a committed note or seem to contradict one."""
    flagged = live_flags().filter(engagement=call.engagement).values("held_id")
    return Rows(selectors.held_versions(call.engagement).filter(id__in=flagged), finish=_with_flags)


@operation("GET", right=Right.READ, gives=shapes.FlaggedNoteSerializer, paged=True)
def list_contradictions(call: Call) -> Rows:
    """List the committed notes that seem to contradict another, until one is replaced or both are kept."""
    return Rows(contradicting_versions(call.engagement), finish=_with_flags)


@operation("GET", right=Right.READ, gives=shapes.FlaggedNoteSerializer)
def read_note_flags(call: Call, assertion_id: UUID) -> dict[str, Any]:
    """Read what the check found for a note's held version, or else for its committed one."""
    note = selectors.get_assertion(engagement=call.engagement, assertion_id=assertion_id)
    held = selectors.version_in(selectors.history(note), State.HELD)
    return _with_flags([held or selectors.current_version(note)])[0]


@operation("POST", right=Right.ADD, status=204)
def check_held_notes(call: Call) -> None:
    """Queue the check for held notes that it has not reached, as after an import."""
    request_check(engagement=call.engagement, actor=call.actor)


@operation("POST", right=Right.DECIDE, body=shapes.NoteReplacementSerializer, gives=shapes.NoteSerializer)
def replace_saved_note(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Commit this note, if it is held, and retract the one that it replaces, both or neither."""
    new, old = (assertion_id, call.body["version"]), (call.body["replaces"]["id"], call.body["replaces"]["version"])
    return replace_note(engagement=call.engagement, actor=call.actor, new=new, old=old)


@operation("POST", right=Right.DECIDE, body=shapes.SeenVersionSerializer, gives=shapes.NoteSerializer)
def keep_both_notes(call: Call, assertion_id: UUID) -> AssertionVersion:
    """Commit this note, if it is held, and let it stand beside those that it seems to contradict."""
    return keep_both(engagement=call.engagement, actor=call.actor, items=[(assertion_id, call.body["version"])])[0]
