from datetime import timedelta
from uuid import UUID, uuid4

from django.utils import timezone

from delegation.agents import events
from delegation.agents.models import Credential, CredentialSecret
from delegation.agents.selectors import get_credential
from loomworks.accounts.actors import ActorRef
from loomworks.accounts.tokens import new_token, token_digest
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Forbidden, Invalid
from loomworks.record.access import Right, deciding
from loomworks.record.log import append_event, new_text
from loomworks.record.models import AgentIdentity
from loomworks.record.sessions import end_sessions
from loomworks.text import clean_line

TOKEN_PREFIX = "lwa"
USUAL_DAYS = 90
MOST_DAYS = 730


def issue_credential(
    *, engagement: Engagement, actor: ActorRef, name: str, days: int = USUAL_DAYS, credential_id: UUID | None = None
) -> tuple[Credential, str]:
    """The credential, and its token, which is never stored and cannot be shown again.

    A form names the id beforehand, so that sending it twice issues one credential.
    """
    name = clean_line(name, name="The agent's name")
    if not 1 <= days <= MOST_DAYS:
        raise Invalid(f"A credential lasts from 1 to {MOST_DAYS} days.")
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE):
        if engagement.is_personal:
            raise Forbidden("Your space is never shared, not even with an agent. Open a project.")
        if credential_id and Credential.objects.filter(id=credential_id).exists():
            raise Conflict("That token was already issued, and cannot be shown again. If it is lost, revoke it.")
        agent = AgentIdentity.objects.create(engagement=engagement, role="credential", name=name)
        credential_id, expires_at = credential_id or uuid4(), timezone.now() + timedelta(days=days)
        event = append_event(
            engagement=engagement,
            actor=actor,
            kind=events.ISSUED,
            subject_id=credential_id,
            data={"agent": agent.id, "expires_at": expires_at},
            texts={"name": new_text(engagement, name)},
        )
        Credential.objects.create(
            id=credential_id,
            engagement=engagement,
            agent=agent,
            issued_by=actor.responsible,
            issuing_event=event,
            expires_at=expires_at,
        )
        token = new_token(TOKEN_PREFIX)
        CredentialSecret.objects.create(engagement=engagement, credential_id=credential_id, digest=token_digest(token))
        return get_credential(engagement=engagement, credential_id=credential_id), token


def revoke_credential(*, engagement: Engagement, actor: ActorRef, credential_id: UUID) -> Credential:
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE):
        if get_credential(engagement=engagement, credential_id=credential_id).revoked_at is None:
            event = append_event(engagement=engagement, actor=actor, kind=events.REVOKED, subject_id=credential_id)
            Credential.objects.filter(id=credential_id).update(revoked_at=event.at)
            end_sessions(basis_id=credential_id)
        return get_credential(engagement=engagement, credential_id=credential_id)
