"""The tools for registers and timelines, and what they return. Their docstrings are what an agent reads."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field

from loomworks.record.access import Access
from rooms.memory.readings.models import Entry
from rooms.memory.readings.selectors import unread
from rooms.memory.registers import selectors
from rooms.memory.timeline.selectors import Moment, timeline_of

Offset = Annotated[int, Field(ge=0, le=10**9, description="The last reply's next_offset.")]
Limit = Annotated[int, Field(ge=1, le=200)]
Words = Annotated[str, Field(max_length=200)]


class Excerpt(BaseModel):
    text: str
    note_number: int
    said_on: str | None = Field(description="When it happened: a day, only a month, or null if not known.")
    internal: bool = Field(description="Not to be passed to readers outside the team.")

    @classmethod
    def of(cls, span: Entry | Moment, **more: object) -> Self:
        return cls(
            text=span.text,
            note_number=span.version.display_number,
            said_on=span.day.iso if span.day else None,
            internal=span.version.assertion.is_internal,
            **more,
        )


class RegisterEntry(Excerpt):
    subject: str
    state: str
    outcome: str
    reason: str
    owner: str
    due_on: date | None
    ended_by_note: int | None = Field(description="The note that finished or superseded it.")
    later_decision: Excerpt | None = Field(description="The last decision on its subject, if that is another.")
    corrected: bool = Field(description="False if it is as it was read automatically.")


class Register(BaseModel):
    entries: list[RegisterEntry]
    unread: int = Field(description="Notes still to be read. While there are any, entries may be missing.")
    next_offset: int | None


class TimelineMoment(Excerpt):
    outcome: str = Field(description="If it holds a decision on the subject.")
    routine: bool = Field(description="It says only that the subject came up again.")


class Timeline(BaseModel):
    latest_decision: Excerpt | None
    moments: list[TimelineMoment]
    complete: bool = Field(description="False if so many notes mention it that only the last were read.")
    next_offset: int | None


def list_register(
    access: Access,
    kind: Literal["decision", "action", "risk", "question"],
    show: Annotated[
        str, Field(description="“all”. Or for actions open, overdue or done; for risks and questions open or closed.")
    ] = "all",
    query: Words = "",
    owner: Annotated[str, Field(max_length=300, description="A whole name. For part of one, use query.")] = "",
    since: date | None = None,
    until: date | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Register:
    """List the decisions, actions, risks or open questions in the saved notes, newest first, by when they were said.

    Only a person can close or change one.
    """
    person = access.actor.responsible
    found = selectors.listed(
        access.engagement, kind, show=show, q=query, owner=owner, person=person, since=since, until=until
    )
    ids = list(found.values_list("id", flat=True)[offset : offset + limit + 1])
    entries = [
        RegisterEntry.of(
            row.entry,
            **{name: getattr(row.entry, name) for name in ("subject", "state", "outcome", "reason", "owner", "due_on")},
            ended_by_note=row.entry.ended_by.display_number if row.entry.ended_by else None,
            later_decision=Excerpt.of(row.later) if row.later else None,
            corrected=row.entry.correction_id is not None,
        )
        for row in selectors.rows_for(ids[:limit], person=person)
    ]
    next_offset = offset + limit if len(ids) > limit else None
    return Register(entries=entries, unread=unread(access.engagement), next_offset=next_offset)


def read_timeline(access: Access, subject: Words, offset: Offset = 0, limit: Limit = 100) -> Timeline:
    """Read everything that the saved notes say about one subject, such as “RFC 12” or “the roof”, oldest first."""
    found = timeline_of(engagement=access.engagement, subject=subject)
    shown, latest = found.moments[offset : offset + limit], found.latest_decision
    return Timeline(
        latest_decision=Excerpt.of(latest) if latest else None,
        moments=[TimelineMoment.of(each, outcome=each.outcome, routine=each.routine) for each in shown],
        complete=found.complete,
        next_offset=offset + limit if offset + limit < len(found.moments) else None,
    )
