from uuid import UUID

from django.db.models import Case, OuterRef, QuerySet, Subquery, Value, When
from django.utils import timezone

from delegation.agents.models import Credential
from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.record.access import Access, access_engagement
from loomworks.record.models import AgentIdentity, AgentSession
from loomworks.teams.selectors import operator_ever_since

ACTIVE = "active"
CREDENTIAL_STATES = (ACTIVE, "revoked", "expired", "suspended")


def credentials() -> QuerySet[Credential]:
    """With `state`. One is suspended once its issuer stops being an Operator, or if it came in an archive."""
    state = Case(
        When(revoked_at__isnull=False, then=Value("revoked")),
        When(expires_at__lte=timezone.now(), then=Value("expired")),
        When(secret__isnull=True, then=Value("suspended")),
        When(operator_ever_since(person="issued_by", time="issued_at"), then=Value(ACTIVE)),
        default=Value("suspended"),
    )
    return Credential.objects.select_related("agent", "issued_by").annotate(state=state)


def credentials_of(*, engagement: Engagement) -> QuerySet[Credential]:
    sessions = AgentSession.objects.filter(basis_id=OuterRef("id")).order_by("-started_at")
    found = credentials().filter(engagement=engagement)
    return found.annotate(last_session_at=Subquery(sessions.values("started_at")[:1])).order_by("-issued_at")


def get_credential(*, engagement: Engagement, credential_id: UUID) -> Credential:
    credential = credentials_of(engagement=engagement).filter(id=credential_id).first()
    if credential is None:
        raise NotFound("There is no such credential in this project.")
    return credential


def access_of_agent(*, actor: ActorRef) -> Access:
    """An agent belongs to one project, so it never has to name it."""
    return access_engagement(actor=actor, engagement_id=AgentIdentity.objects.get(id=actor.id).engagement_id)
