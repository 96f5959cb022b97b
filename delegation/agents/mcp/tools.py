"""The tools. Their docstrings are what an agent reads."""

from collections.abc import Sequence
from itertools import groupby
from typing import Annotated, Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from pydantic import Field

from delegation.agents import proposals
from delegation.agents.mcp import results
from delegation.agents.mcp.registers import Limit, Offset, list_register, read_timeline
from loomworks.errors import NotFound
from loomworks.record.access import Access
from rooms.manifestation.selectors import all_placements, is_current, latest_manifestation
from rooms.memory.answers.actions import answer_question
from rooms.memory.answers.followups import Exchange
from rooms.memory.checks import actions as checks
from rooms.memory.checks.selectors import get_check, report_of
from rooms.memory.models import Assertion, State
from rooms.memory.search.selectors import MOST_RESULTS, search_notes
from rooms.memory.selectors import NO_SUCH_NOTE, current_version, history
from rooms.rendering.selectors import live_renders

Number = Annotated[int, Field(ge=1, le=10**9)]

HELD = "Held as note #{number}, not saved. It is in no search, answer or document until a person confirms it."
REPEATS = {
    State.HELD: "it is still held, not saved",
    State.COMMITTED: "a person has saved it",
    State.DISCARDED: "a person dismissed it, so it is not saved",
    State.RETRACTED: "it was saved and then withdrawn",
    State.SUPERSEDED: "it was saved and then corrected",
    State.REPLACED: "it was edited while it was held",
    State.LAPSED: "it was taken back while it was held",
}


def search(access: Access, query: str, limit: Annotated[int, Field(ge=1, le=MOST_RESULTS)] = 10) -> results.Found:
    """Search the saved notes by words and by meaning, best first. Held proposals are never found."""
    found = search_notes(engagement=access.engagement, query=query, limit=limit)
    notes = [results.FoundNote.of(hit.version, relevant=hit.relevant) for hit in found.hits]
    return results.Found(notes=notes, notice=found.notice)


def ask(access: Access, question: str, earlier: Sequence[results.Asked] = ()) -> results.Answered:
    """Ask for a fact, where something stands, a list, open actions, or what happened in a period.

    The answer cites the saved notes with their days, or says that the record does not say. For a follow-up,
    such as "and in May?" or "when was that?", give your last questions as `earlier`, oldest first.
    """
    exchanges = [Exchange(each.question, each.answer_id) for each in earlier]
    answer = answer_question(engagement=access.engagement, actor=access.actor, question=question, earlier=exchanges)
    return results.Answered(
        answer_id=answer.id,
        answer=answer.text,
        answered=answer.answered,
        unread=answer.unread,
        total=answer.total,
        mode=answer.mode,
        sources=[results.Note.of(each) for each in answer.sources],
    )


def check_text(access: Access, text: str) -> results.Checked:
    """Check a draft before you send it: each sentence is supported, contradicted or not in the saved notes.

    Nothing is held or changed. Up to 20 sentences are answered at once; up to 2,000 carry on, for read_check.
    """
    return results.Checked.of(checks.check_text(engagement=access.engagement, actor=access.actor, text=text))


def read_check(
    access: Access, check_id: UUID, offset: Annotated[int, Field(ge=0, le=10**9)] = 0, limit: Limit = 100
) -> results.Checked:
    """Read a long check of yours, from the sentence at `offset`. It is kept for a day."""
    check = get_check(engagement=access.engagement, actor=access.actor, check_id=check_id)
    return results.Checked.of(report_of(check), offset=offset, limit=limit)


def read_note(access: Access, number: Number) -> results.NoteAndHistory:
    """Read a note by its number, with every version of it."""
    note = _numbered(access, number)
    return results.NoteAndHistory(
        note=results.Note.of(current_version(note)), history=[results.Note.of(version) for version in history(note)]
    )


def read_latest_snapshot(access: Access, offset: Offset = 0, limit: Limit = 100) -> results.Snapshot:
    """Read the saved notes as they were last organised, in labelled groups, a page of notes at a time."""
    snapshot = latest_manifestation(access.engagement)
    if snapshot is None:
        raise NotFound("There is no snapshot yet. Use search to find saved notes.")
    related = (
        "group",
        "version__reading",
        "version__assertion__source",
        "version__author_person",
        "version__author_agent",
    )
    placed = all_placements().filter(manifestation=snapshot).select_related(*related).order_by("group__place", "place")
    rows, next_offset = _page(placed, offset, limit)
    return results.Snapshot(
        address=snapshot.address,
        taken_at=snapshot.created_at,
        out_of_date=not is_current(snapshot),
        note_count=snapshot.note_count,
        groups=[
            results.Group(label=group.label, notes=[results.Note.of(each.version) for each in run])
            for group, run in groupby(rows, lambda each: each.group)
        ],
        next_offset=next_offset,
    )


def list_artifacts(access: Access, offset: Offset = 0, limit: Limit = 50) -> results.Artifacts:
    """List the documents that the project has produced, newest first."""
    renders, next_offset = _page(live_renders(access.engagement), offset, limit)
    root = f"/api/v1/engagements/{access.engagement.id}/renders"
    artifacts = [
        results.Artifact(
            id=render.id,
            title=render.title,
            out_of_date=render.out_of_date,
            internal=render.is_internal,
            downloads={form: f"{root}/{render.id}/download/{form}" for form in render.formats},
        )
        for render in renders
    ]
    return results.Artifacts(artifacts=artifacts, next_offset=next_offset)


def list_my_proposals(access: Access, offset: Offset = 0, limit: Limit = 50) -> results.Proposals:
    """List what you have proposed, newest first, and what people decided."""
    versions, next_offset = _page(proposals.proposals_of(actor=access.actor), offset, limit)
    decided = [
        results.DecidedNote.of(
            version,
            decided_by=_words(version.status.ended_by or version.status.committed_by),
            reason=_words(version.status.rationale),
        )
        for version in versions
    ]
    return results.Proposals(proposals=decided, next_offset=next_offset)


def propose_note(
    access: Access,
    content: str,
    normative_force: Literal["required", "recommended", "optional", "informative"] = "informative",
) -> results.Proposed:
    """Propose one fact, in plain words that stand alone. It is held, not saved, until a person confirms it."""
    return _proposed(
        proposals.propose_note(
            engagement=access.engagement, actor=access.actor, content=content, normative_force=normative_force
        )
    )


def propose_correction(access: Access, number: Number, version: Number, content: str) -> results.Proposed:
    """Propose new words for the version of a note that you read. The saved words stand until a person confirms."""
    note = _numbered(access, number)
    return _proposed(
        proposals.propose_correction(
            engagement=access.engagement, actor=access.actor, assertion=note, version=version, content=content
        )
    )


def _proposed(proposal: proposals.Proposal) -> results.Proposed:
    note = results.Note.of(proposal.version)
    outcome = REPEATS[State(proposal.version.state)]
    repeat = f"Nothing was added. That was proposed before, as note #{note.number}: {outcome}."
    message = HELD.format(number=note.number) if proposal.created else repeat
    return results.Proposed(message=message, created=proposal.created, note=note)


def _numbered(access: Access, number: int) -> Assertion:
    note = Assertion.objects.filter(engagement=access.engagement, display_number=number).first()
    if note is None:
        raise NotFound(NO_SUCH_NOTE)
    return note


def _page(rows: QuerySet[Any], offset: int, limit: int) -> tuple[Sequence[Any], int | None]:
    found = list(rows[offset : offset + limit + 1])
    return found[:limit], offset + limit if len(found) > limit else None


def _words(thing: object) -> str | None:
    return None if thing is None else str(thing)


READING_TOOLS = (
    search,
    ask,
    check_text,
    read_check,
    read_note,
    list_register,
    read_timeline,
    read_latest_snapshot,
    list_artifacts,
    list_my_proposals,
)
PROPOSING_TOOLS = (propose_note, propose_correction)
