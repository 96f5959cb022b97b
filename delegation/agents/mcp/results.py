"""What the tools return. States are in the words that people use, since an agent passes them on to one."""

from datetime import datetime
from typing import Self
from uuid import UUID

from pydantic import BaseModel, Field

from rooms.memory.checks.reports import Report
from rooms.memory.models import AssertionVersion, State


class Note(BaseModel):
    id: UUID
    number: int
    version: int
    state: str = Field(
        description="Only “saved” counts as known. Else held, dismissed, withdrawn, corrected or edited."
    )
    content: str
    normative_force: str
    author: str
    source: str | None
    locator: str
    said_on: str | None = Field(description="The day on which it was said: 2024-03-05, or 2024-03.")
    internal: bool = Field(description="Not to be passed to readers outside the team.")
    created_at: datetime

    @classmethod
    def of(cls, version: AssertionVersion, **more: object) -> Self:
        note = version.assertion
        return cls(
            id=note.id,
            number=note.display_number,
            version=version.number,
            state=State(version.state).label,
            content=version.content,
            normative_force=version.normative_force,
            author=version.author_name,
            source=note.source.name if note.source else None,
            locator=note.locator,
            said_on=version.said_on,
            internal=note.is_internal,
            created_at=version.created_at,
            **more,
        )


class FoundNote(Note):
    relevant: bool = Field(description="False for a note that is only the nearest there is.")


class Found(BaseModel):
    notes: list[FoundNote]
    notice: str = Field(description="Says so when search is working on keywords alone.")


class Asked(BaseModel):
    question: str
    answer_id: UUID | None = Field(None, description="Of the answer that it got.")


class Answered(BaseModel):
    answer_id: UUID
    answer: str
    answered: bool = Field(description="If false, any notes that the answer quotes are only nearby.")
    unread: bool = Field(description="Nothing answers so far, but not everything could be read yet. Ask again.")
    total: int | None = Field(description="For a list: how many there are, shown or not.")
    mode: str = Field(description="“written” by the model and checked, “quoted” from the notes, or “nothing”.")
    sources: list[Note]


class SettlingNote(Note):
    quotation: str = Field(description="The words of it that settle the sentence.")
    supports: bool = Field(description="False where it contradicts the sentence.")


class Sentence(BaseModel):
    text: str
    verdict: str = Field(description="“supported”, “contradicted” or “not_in_record”.")
    checked: bool = Field(description="False where it could not be judged. A warning says why.")
    sources: list[SettlingNote]
    warnings: list[str]


class Checked(BaseModel):
    state: str = Field(description="“done”, “failed”, or “checking” or “waiting”: then call read_check in a while.")
    check_id: UUID | None
    total: int = Field(description="Of sentences, with those still to be checked.")
    sentences: list[Sentence]
    error: str

    @classmethod
    def of(cls, report: Report, *, offset: int = 0, limit: int | None = None) -> Self:
        sentences = [
            Sentence(
                text=each.text,
                verdict=each.verdict,
                checked=each.checked,
                sources=[SettlingNote.of(g.version, quotation=g.quotation, supports=g.supports) for g in each.sources],
                warnings=[warning.detail for warning in each.warnings],
            )
            for each in report.sentences[offset:][:limit]
        ]
        return cls(state=report.state, check_id=report.id, total=report.total, sentences=sentences, error=report.error)


class NoteAndHistory(BaseModel):
    note: Note
    history: list[Note]


class Group(BaseModel):
    label: str
    notes: list[Note]


class Snapshot(BaseModel):
    address: str
    taken_at: datetime
    out_of_date: bool
    note_count: int
    groups: list[Group]
    next_offset: int | None


class Artifact(BaseModel):
    id: UUID
    title: str
    out_of_date: bool
    internal: bool = Field(description="It holds internal notes. Not to be passed to readers outside the team.")
    downloads: dict[str, str] = Field(description="Format to address on this server. Send the same token.")


class Artifacts(BaseModel):
    artifacts: list[Artifact]
    next_offset: int | None


class Proposed(BaseModel):
    message: str
    created: bool
    note: Note


class DecidedNote(Note):
    decided_by: str | None
    reason: str | None


class Proposals(BaseModel):
    proposals: list[DecidedNote]
    next_offset: int | None
