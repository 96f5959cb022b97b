"""With a key, Claude reads the prose. It must quote, and only what the server finds in the note is kept."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from loomworks.inference.comparison import find_quotation
from loomworks.inference.gateway.calls import ModelFailure, as_data, ask_model, is_trusted
from loomworks.jobs.run import JobRun
from rooms.memory.models import AssertionVersion
from rooms.memory.readings.reader.files import NoteReading
from rooms.memory.readings.reader.notes import SUBJECT_LIMIT, Found
from rooms.memory.readings.reader.structure import state_in
from rooms.memory.readings.vocabulary import Basis, Kind

SYSTEM = (
    "The numbered notes are from a team's minutes and records. List each decision that was taken, each action that "
    "somebody is to do, each risk and each question left open. Discussion, news, proposals that were not decided, "
    "apologies and adjournments are none of these, and most notes hold none. For each, `quotation` is the exact "
    "sentence or sentences of the note that state it. `subject` (a few words or an identifier), `owner`, `reason` and "
    "`due` are each copied exactly from the note or its heading, or left empty. `outcome` matters only for a decision."
)
NOTES_PER_CALL = 30
CHARACTERS_PER_NOTE = 3_000
FEWEST_WORDS = 4
MOST_NOTES = 3_000  # In one step. The local reading stands for the rest.


class QuotedEntry(BaseModel):
    note_number: int
    kind: Literal["decision", "action", "risk", "question"]
    quotation: str
    subject: str
    outcome: Literal["agreed", "accepted", "rejected", "deferred"]
    reason: str
    owner: str
    due: str


class QuotedEntries(BaseModel):
    entries: list[QuotedEntry]


def read_with_claude(run: JobRun, pairs: Sequence[tuple[AssertionVersion, NoteReading]]) -> None:
    """Changes the readings in place. No note is sent twice, and if a call fails the local reading stands."""
    due = []
    for version, read in pairs:
        before = version.reading.as_read if hasattr(version, "reading") else None
        if before and before.get("by_claude") and not _is_marked(read):
            read.found, read.by_claude = [Found(**each) for each in before.get("found", [])], True
        elif before is None and is_trusted() and _is_new_prose(run, version, read):
            due.append((version, read))
    for start in range(0, min(len(due), MOST_NOTES), NOTES_PER_CALL):
        run.progress(start, len(due))
        batch = dict(enumerate(due[start : start + NOTES_PER_CALL], 1))
        prompt = "\n".join(
            as_data("note", version.content, number=number, heading=" / ".join(version.heading))
            for number, (version, _) in batch.items()
        )
        try:
            reply = ask_model(
                person=run.job.responsible,
                purpose="read_notes",
                system=SYSTEM,
                prompt=prompt,
                schema=QuotedEntries,
                role="classify",
                max_tokens=8_000,
            )
        except ModelFailure:
            return
        for number, (version, read) in batch.items():
            quoted = [_checked(each, version, read) for each in reply.value.entries if each.note_number == number]
            if all(quoted):
                read.found, read.by_claude = [found for found in quoted if found], True


def _is_marked(read: NoteReading) -> bool:
    return any(found.basis == Basis.STRUCTURE for found in read.found)


def _is_new_prose(run: JobRun, version: AssertionVersion, read: NoteReading) -> bool:
    """An upgrade or an import must not spend somebody's allowance on years of notes that they did not just add."""
    is_prose = version.layout.get("form") not in ("row", "code") and not (read.boilerplate or read.in_a_record)
    fits = len(version.content.split()) >= FEWEST_WORDS and len(version.content) <= CHARACTERS_PER_NOTE
    is_new = version.author_person_id == run.job.responsible_id and (run.job.created_at - version.created_at).days < 1
    return is_prose and fits and is_new and not _is_marked(read)


def _checked(entry: QuotedEntry, version: AssertionVersion, read: NoteReading) -> Found | None:
    text = version.content
    if not (span := find_quotation(entry.quotation, text)):
        return None
    local = next(
        (each for each in read.found if each.kind == entry.kind and each.start < span[1] and span[0] < each.end), None
    )
    around = " ".join([*version.heading, text]).lower()
    subject, owner = (
        each.strip()[:SUBJECT_LIMIT] if each.strip().lower() in around else "" for each in (entry.subject, entry.owner)
    )
    found = Found(entry.kind, *span, Basis.CLAUDE, subject=(local and local.subject) or subject)
    if entry.kind == Kind.DECISION:
        found.outcome, found.reason = entry.outcome, (entry.reason and find_quotation(entry.reason, text)) or (0, 0)
    else:
        found.owner, found.state = owner or (local.owner if local else ""), state_in(text[slice(*span)])
        found.due = f"by {entry.due}" if entry.due and entry.due in text else ""
    return found
