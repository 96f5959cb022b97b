"""Agents' identities and sessions."""

from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from loomworks.accounts.actors import ActorKind, ActorRef, Channel
from loomworks.accounts.models import Person
from loomworks.record.models import AgentIdentity, AgentSession, Event


def open_session(
    *,
    agent: AgentIdentity,
    responsible: Person,
    authorised_by: Event,
    basis: AgentSession.Basis,
    basis_id: UUID,
    expires_at: datetime | None = None,
) -> AgentSession:
    return AgentSession.objects.create(
        engagement_id=agent.engagement_id,
        agent=agent,
        responsible=responsible,
        authorised_by=authorised_by,
        basis=basis,
        basis_id=basis_id,
        expires_at=expires_at,
    )


def end_sessions(*, basis_id: UUID) -> None:
    AgentSession.objects.filter(basis_id=basis_id, ended_at=None).update(ended_at=timezone.now())


def as_agent(session: AgentSession, channel: Channel) -> ActorRef:
    authority = {session.basis: session.basis_id, "event": session.authorised_by_id}
    return ActorRef(
        kind=ActorKind.AGENT,
        id=session.agent_id,
        session_id=session.id,
        channel=channel,
        person=session.responsible,
        authority=authority,
    )


def authorship(actor: ActorRef) -> dict[str, Any]:
    """The values of `Authored`'s columns."""
    agent_id = actor.id if actor.kind == ActorKind.AGENT else None
    return {"author_kind": actor.kind, "author_person": actor.responsible, "author_agent_id": agent_id}
