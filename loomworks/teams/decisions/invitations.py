from datetime import timedelta
from uuid import UUID, uuid4

from django.db import transaction
from django.utils import timezone

from loomworks.accounts.actors import ActorRef, require_person
from loomworks.accounts.tokens import new_token, token_digest
from loomworks.engagements.models import Engagement, Membership
from loomworks.engagements.selectors import members_of
from loomworks.errors import Conflict, Invalid, NotFound, RateLimited
from loomworks.mail.actions import post_letter
from loomworks.record.access import Right, deciding
from loomworks.record.log import append_event, lock_engagement
from loomworks.teams import events
from loomworks.teams.creation import start_membership
from loomworks.teams.decisions.membership import refuse_archived, refuse_personal, refuse_unknown_designation
from loomworks.teams.invitation_mail import emailed_token
from loomworks.teams.models import Invitation
from loomworks.teams.selectors import get_open_invitation
from loomworks.text import clean_line

INVITATION_DAYS = 7
MAX_INVITATION_DAYS = 30
EMAILS_PER_DAY = 200


def invite(
    *,
    engagement: Engagement,
    actor: ActorRef,
    designation: str,
    label: str = "",
    days: int = INVITATION_DAYS,
    email: str = "",
    site: str = "",
) -> tuple[Invitation, str]:
    """The invitation, and its token, which cannot be shown again. With an `email`, a link to `site` is sent there."""
    refuse_unknown_designation(designation)
    if not 1 <= days <= MAX_INVITATION_DAYS:
        raise Invalid(f"An invitation lasts from 1 to {MAX_INVITATION_DAYS} days.")
    label, invitation_id = clean_line(label, name="The reminder", required=False), uuid4()
    token = emailed_token(invitation_id) if email else new_token("lwi")
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE) as access:
        refuse_personal(access.engagement)
        refuse_archived(access.engagement)
        if email:
            _refuse_too_many_emails(actor)
            post_letter(kind="invitation", subject_id=invitation_id, site=site)
        invitation = Invitation.objects.create(
            id=invitation_id,
            email=email,
            engagement=engagement,
            digest=token_digest(token),
            designation=designation,
            label=label,
            invited_by=actor.responsible,
            expires_at=timezone.now() + timedelta(days=days),
        )
        data = {"designation": designation, "expires_at": invitation.expires_at}
        append_event(engagement=engagement, actor=actor, kind=events.INVITED, subject_id=invitation.id, data=data)
    return invitation, token


def revoke_invitation(*, engagement: Engagement, actor: ActorRef, invitation_id: UUID) -> None:
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE):
        invitation = Invitation.objects.filter(engagement=engagement, id=invitation_id).first()
        if invitation is None:
            raise NotFound("There is no such invitation in this project.")
        if invitation.accepted_by:
            raise Conflict(f"{invitation.accepted_by} has used that invitation already. You can remove them instead.")
        if not invitation.revoked:
            append_event(engagement=engagement, actor=actor, kind=events.REVOKED, subject_id=invitation.id)
            Invitation.objects.filter(id=invitation.id).update(revoked=True)


def accept_invitation(*, token: str, actor: ActorRef) -> Membership:
    """A member who follows a link keeps their designation, and leaves the link unspent."""
    person = require_person(actor)
    engagement = get_open_invitation(token=token).engagement
    with transaction.atomic():
        lock_engagement(engagement)
        invitation = get_open_invitation(token=token)
        if already := members_of(engagement=engagement).filter(person=person).first():
            return already
        append_event(engagement=engagement, actor=actor, kind=events.ACCEPTED, subject_id=invitation.id)
        Invitation.objects.filter(id=invitation.id).update(accepted_by=person)
        return start_membership(engagement=engagement, person=person, designation=invitation.designation, actor=actor)


def _refuse_too_many_emails(actor: ActorRef) -> None:
    """Where anybody may sign up, anybody could otherwise send strangers mail without end."""
    today = Invitation.objects.filter(invited_by=actor.responsible, created_at__gt=timezone.now() - timedelta(days=1))
    if today.exclude(email="").count() >= EMAILS_PER_DAY:
        raise RateLimited(f"One person can email {EMAILS_PER_DAY} invitations in a day. Make links, and send those.")
