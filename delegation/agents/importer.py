"""Bringing memory from elsewhere, as held notes.

Its authors were agents under no grant of ours, and the record says so. This is the only code that may write
`UNSESSIONED_ACTION_ID`: see `delegation/baselines.py`.
"""

from dataclasses import dataclass
from itertools import groupby
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile

from delegation.agents import events
from delegation.agents.formats import FORMATS, ForeignMemory, MalformedImport, read_memories, shortfall
from loomworks.accounts.actors import UNSESSIONED_ACTION_ID, ActorKind, ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Forbidden, Invalid, TooLarge
from loomworks.record.access import Right, writing
from loomworks.record.log import append_event
from loomworks.record.models import AgentIdentity
from loomworks.text import clean_line, clean_text
from rooms.memory.actions import BATCH_LIMIT, NOTE_LIMIT, NewNote, add_notes
from rooms.memory.models import AssertionVersion, How

MOST_BYTES = 25 * 2**20
MOST_MEMORIES = 10_000
ROLE = "imported"


@dataclass(frozen=True)
class Imported:
    format: str
    held: int
    repeats: int
    source_id: UUID | None
    warning: str


def import_memories(*, engagement: Engagement, actor: ActorRef, file: UploadedFile, format_key: str = "") -> Imported:
    """All or none. What an earlier import brought in is left out, so a newer export adds only what is new."""
    if actor.kind != ActorKind.PERSON:
        raise Forbidden("Only a person can bring memory in. An agent proposes notes in its own name.")
    if engagement.is_personal:
        raise Forbidden("Your space holds only your own words. Bring memory into a project.")
    format_key, memories, warning = _read(file, format_key)
    label = FORMATS[format_key].label
    source = clean_line(f"{(file.name or 'Memory')[:200]} ({label})", name="The file's name", limit=255)
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        fresh = _without_repeats(engagement, memories)
        if not fresh:
            return Imported(format_key, 0, len(memories), None, warning)
        data = {"format": format_key, "notes": len(fresh)}
        cause = append_event(
            engagement=engagement, actor=actor, kind=events.IMPORTED, subject_id=engagement.id, data=data
        )
        for author, run in groupby(sorted(fresh, key=lambda memory: memory.author), key=lambda memory: memory.author):
            name = clean_line(f"{author[:150]} ({label})" if author else label, name="An agent's name")
            stranger = ActorRef(
                kind=ActorKind.AGENT,
                id=AgentIdentity.objects.get_or_create(engagement=engagement, role=ROLE, name=name)[0].id,
                session_id=UNSESSIONED_ACTION_ID,
                channel=actor.channel,
                person=actor.responsible,
                authority={"imported_by_event": cause.id},
            )
            notes = [NewNote(each.content, heading=each.heading, locator=each.locator) for each in run]
            for start in range(0, len(notes), BATCH_LIMIT):
                batch = notes[start : start + BATCH_LIMIT]
                held = add_notes(engagement=engagement, actor=stranger, notes=batch, how=How.IMPORTED, source=source)
    return Imported(format_key, len(fresh), len(memories) - len(fresh), held[0].assertion.source_id, warning)


def _read(file: UploadedFile, format_key: str) -> tuple[str, list[ForeignMemory], str]:
    if (file.size or 0) > MOST_BYTES:
        raise TooLarge(f"The file is over the limit of {MOST_BYTES // 2**20} MB. Split it.")
    try:
        format_key, memories = read_memories(data := file.read(), format_key)
    except MalformedImport as fault:
        raise Invalid(f"{fault} Nothing was brought in.", code="malformed_import") from fault
    if len(memories) > MOST_MEMORIES:
        raise TooLarge(f"The file has {len(memories):,} memories; the limit is {MOST_MEMORIES:,}. Split it.")
    return format_key, memories, shortfall(data) if format_key == "mem0" else ""


def _without_repeats(engagement: Engagement, memories: list[ForeignMemory]) -> list[ForeignMemory]:
    """The same words about two of mem0's users are two memories."""
    earlier = AssertionVersion.objects.filter(
        author_agent__in=AgentIdentity.objects.filter(engagement=engagement, role=ROLE)
    )
    seen = {(body, tuple(heading)) for body, heading in earlier.values_list("text__body", "assertion__heading")}
    fresh = []
    for memory in memories:
        place = memory.locator.partition(",")[0].capitalize()
        key = (clean_text(memory.content, name=place, limit=NOTE_LIMIT), memory.heading)
        if key not in seen:
            seen.add(key)
            fresh.append(memory)
    return fresh
