"""Who did it, on whose authority, and through which door."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from django.db import models

from loomworks.accounts.models import Person
from loomworks.errors import Forbidden

# Marks an act by an agent that worked under no grant of ours. It never resolves to a session.
UNSESSIONED_ACTION_ID = UUID("00000000-0000-0000-0000-0000000005e5")
COMPANION_ID = UUID("00000000-0000-0000-0000-00000000c0de")


class ActorKind(models.TextChoices):
    PERSON = "person"
    COMPANION = "companion"
    AGENT = "agent"
    SYSTEM = "system"


class Channel(models.TextChoices):
    PAGE = "page"
    CHAT = "chat"
    API = "api", "API"
    MCP = "mcp", "MCP"
    WORKER = "worker"
    COMMAND = "command"


@dataclass(frozen=True, kw_only=True)
class ActorRef:
    kind: ActorKind
    id: UUID
    channel: Channel
    person: Person | None  # The actor themself, or the human who answers for them.
    session_id: UUID | None = None
    authority: Mapping[str, Any] = field(default_factory=dict)  # A grant's id, version and terms, and the approver.
    may_decide: bool = False

    def __post_init__(self) -> None:
        if (self.kind == ActorKind.AGENT) != (self.session_id is not None):
            raise ValueError("An agent, and only an agent, acts in a session.")
        if self.person is None and self.kind != ActorKind.SYSTEM:
            raise ValueError("Every act needs a responsible person.")

    @property
    def responsible(self) -> Person:
        if self.person is None:
            raise Forbidden("Only a person, or an agent that answers to one, can do this.")
        return self.person


def as_person(person: Person, channel: Channel, *, may_decide: bool = True) -> ActorRef:
    return ActorRef(kind=ActorKind.PERSON, id=person.id, channel=channel, person=person, may_decide=may_decide)


def as_companion(
    person: Person, channel: Channel = Channel.CHAT, *, authority: Mapping[str, Any] | None = None
) -> ActorRef:
    """Without a grant's `authority` the Companion can only read, and hold what its person said."""
    return ActorRef(
        kind=ActorKind.COMPANION, id=COMPANION_ID, channel=channel, person=person, authority=authority or {}
    )


def require_person(actor: ActorRef) -> Person:
    if actor.kind != ActorKind.PERSON:
        raise Forbidden("Only a person can decide this.", code="person_required")
    if not actor.may_decide:
        raise Forbidden("This token cannot decide. Make one that can, or use the page.", code="person_required")
    return actor.responsible
