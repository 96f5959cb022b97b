from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from loomworks.accounts.tokens import token_digest
from loomworks.engagements.models import Designation, Engagement, Membership
from loomworks.errors import NotFound
from loomworks.teams.models import Invitation


def open_invitations() -> QuerySet[Invitation]:
    """An invitation carries its maker's authority, so it lapses while they are not an Operator."""
    operator = Membership.objects.filter(
        engagement=OuterRef("engagement"),
        person=OuterRef("invited_by"),
        person__is_active=True,
        designation=Designation.OPERATOR,
        ended_at=None,
    )
    unused = Invitation.objects.filter(accepted_by=None, revoked=False, expires_at__gt=timezone.now())
    in_force = unused.filter(Exists(operator), engagement__erased_at=None)
    return in_force.select_related("engagement", "invited_by").order_by("-created_at")


def get_open_invitation(*, token: str) -> Invitation:
    invitation = open_invitations().filter(digest=token_digest(token)).first()
    if invitation is None or invitation.engagement.state == Engagement.State.ARCHIVED:
        raise NotFound("This invitation has been used, has expired or was cancelled. Ask its sender for a new one.")
    return invitation
