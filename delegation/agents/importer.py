"""Bringing memory from elsewhere, as held notes.

Its authors were agents under no grant of ours, and the record says so. This is the only code that may write
`UNSESSIONED_ACTION_ID`: see `delegation/baselines.py`.
"""

from dataclasses import dataclass
from functools import partial
from itertools import groupby
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile

from delegation.agents import events
from delegation.agents.formats import FORMATS, ForeignMemory, MalformedImport, read_memories, shortfall
from loomworks.accounts.actors import UNSESSIONED_ACTION_ID, ActorKind, ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Forbidden, Invalid, TooLarge
from loomworks.record.access import Right, access_engagement, writing
from loomworks.record.log import append_event
from loomworks.record.models import AgentIdentity, Event
from loomworks.record.pacing import paced
from loomworks.record.visibility import unrestricted
from loomworks.text import clean_line, clean_text
from rooms.memory.actions import NOTE_LIMIT, NewNote, add_notes
from rooms.memory.events import REVEALED
from rooms.memory.models import Assertion, AssertionVersion, How
from rooms.memory.staging import NOBODY, reveal

MOST_BYTES = 25 * 2**20
MOST_MEMORIES = 10_000
ROLE = "imported"
# The same words about two of mem0's users are two memories.
Key = tuple[str, tuple[str, ...]]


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
    turn = partial(writing, engagement=engagement, actor=actor, right=Right.ADD)
    started = access_engagement(actor=actor, engagement_id=engagement.id, right=Right.ADD).engagement.position
    known, staged = _imported(engagement)
    fresh = {key: memory for key, memory in _checked(memories, label).items() if key not in known}
    if not fresh:
        return Imported(format_key, 0, len(memories), None, warning)
    with turn():
        data = {"format": format_key, "notes": len(fresh)}
        cause = append_event(
            engagement=engagement, actor=actor, kind=events.IMPORTED, subject_id=engagement.id, data=data
        )
    # An import that was killed has staged some already.
    due = sorted((key for key in fresh if key not in staged), key=lambda key: fresh[key].author)
    for batch in paced(due):
        with turn():
            for author, run in groupby(batch, key=lambda key: fresh[key].author):
                keys = list(run)
                notes = [NewNote(key[0], heading=key[1], locator=fresh[key].locator, staged=True) for key in keys]
                stranger = _stranger(engagement, actor, _agent_name(author, label), cause.id)
                held = add_notes(engagement=engagement, actor=stranger, notes=notes, how=How.IMPORTED, source=source)
                staged |= {key: each.assertion_id for key, each in zip(keys, held, strict=True)}
    with turn():
        overtaken = Event.objects.filter(engagement=engagement, kind=REVEALED.name, position__gt=started).exists()
        known = _imported(engagement)[0] if overtaken else known  # The same file may have been sent twice at once.
        ids = [staged[key] for key in fresh if key not in known]
        count = reveal(engagement=engagement, actor=actor, assertion_ids=ids)
    source_id = Assertion.objects.filter(id__in=ids[-1:]).values_list("source", flat=True).first()
    return Imported(format_key, count, len(memories) - count, source_id, warning)


def _agent_name(author: str, label: str) -> str:
    return clean_line(f"{author[:150]} ({label})" if author else label, name="An agent's name")


def _stranger(engagement: Engagement, actor: ActorRef, name: str, cause_id: UUID) -> ActorRef:
    return ActorRef(
        kind=ActorKind.AGENT,
        id=AgentIdentity.objects.get_or_create(engagement=engagement, role=ROLE, name=name)[0].id,
        session_id=UNSESSIONED_ACTION_ID,
        channel=actor.channel,
        person=actor.responsible,
        authority={"imported_by_event": cause_id},
    )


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


@unrestricted()
def _imported(engagement: Engagement) -> tuple[set[Key], dict[Key, UUID]]:
    """What earlier imports brought in, and the notes that they staged and never showed."""
    earlier = AssertionVersion.objects.filter(
        author_agent__in=AgentIdentity.objects.filter(engagement=engagement, role=ROLE)
    )
    known, staged = set(), {}
    for body, heading, note_id, owner_id in earlier.exclude(text__salt="").values_list(
        "text__body", "assertion__heading", "assertion", "status__private_to"
    ):
        if owner_id == NOBODY:
            staged[body, tuple(heading)] = note_id
        else:
            known.add((body, tuple(heading)))
    return known, staged


def _checked(memories: list[ForeignMemory], label: str) -> dict[Key, ForeignMemory]:
    """All of them, before any is stored."""
    found: dict[Key, ForeignMemory] = {}
    for memory in memories:
        place = memory.locator.partition(",")[0].capitalize()
        _agent_name(memory.author, label)
        found.setdefault((clean_text(memory.content, name=place, limit=NOTE_LIMIT), memory.heading), memory)
    return found
