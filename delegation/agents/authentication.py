"""From a token to an actor: act -> session -> credential -> person, with no gap."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from delegation.agents.models import Credential
from delegation.agents.selectors import ACTIVE, credentials
from loomworks.accounts.actors import ActorRef, Channel
from loomworks.accounts.tokens import token_digest
from loomworks.record.log import lock_engagement
from loomworks.record.models import AgentSession
from loomworks.record.sessions import as_agent, open_session

SESSION_LIFE = timedelta(hours=1)
# A session about to end is not reused, so that none ends in the middle of a request.
SESSION_MARGIN = timedelta(minutes=5)


def authenticate_agent(token: str, channel: Channel) -> ActorRef | None:
    in_force = credentials().filter(secret__digest=token_digest(token), state=ACTIVE)  # type: ignore[misc]
    credential = in_force.first()
    if credential is None:
        return None
    if session := _current_session(credential):
        return as_agent(session, channel)
    with transaction.atomic():
        # Revoking takes this lock too, so no session is minted from a credential that was just revoked.
        lock_engagement(credential.engagement)
        return (
            as_agent(_current_session(credential) or _mint_session(credential), channel) if in_force.exists() else None
        )


def _current_session(credential: Credential) -> AgentSession | None:
    needed_until = min(timezone.now() + SESSION_MARGIN, credential.expires_at)
    sessions = AgentSession.objects.filter(basis_id=credential.id, ended_at=None, expires_at__gte=needed_until)
    return sessions.select_related("responsible").first()


def _mint_session(credential: Credential) -> AgentSession:
    return open_session(
        agent=credential.agent,
        responsible=credential.issued_by,
        authorised_by=credential.issuing_event,
        basis=AgentSession.Basis.CREDENTIAL,
        basis_id=credential.id,
        expires_at=min(timezone.now() + SESSION_LIFE, credential.expires_at),
    )
