"""An invitation by email. Its token is worked out again at sending, so that no row has to hold it."""

from uuid import UUID
from zoneinfo import ZoneInfo

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.crypto import salted_hmac

from loomworks.accounts.tokens import token_digest
from loomworks.engagements.models import Engagement
from loomworks.jobs.run import JobFailed
from loomworks.mail.messages import Message, link
from loomworks.mail.models import Letter
from loomworks.record.models import ERASED_MARK
from loomworks.teams.selectors import open_invitations


def emailed_token(invitation_id: UUID) -> str:
    return "lwi_" + salted_hmac("emailed invitation", str(invitation_id), algorithm="sha256").hexdigest()


def compose_invitation(letter: Letter) -> Message | None:
    """Nothing, if it has been used, cancelled or erased while its letter waited."""
    in_force = open_invitations().exclude(engagement__state=Engagement.State.ARCHIVED)
    invitation = in_force.filter(id=str(letter.subject_id)).first()
    if invitation is None or ERASED_MARK in invitation.email:
        return None
    token = emailed_token(invitation.id)
    if token_digest(token) != invitation.digest:
        raise JobFailed("The worker’s secret key is not the one that the invitation was made with.")
    context = {
        "invitation": invitation,
        "link": link(letter, reverse("teams:invitation", args=[token])),
        "last_day": invitation.expires_at.astimezone(ZoneInfo(invitation.invited_by.time_zone)).date(),
    }
    return Message(
        to=invitation.email,
        subject=f"{invitation.invited_by.name} invites you to “{invitation.engagement.name}” on Loomworks",
        text=render_to_string("teams/invitation_email.txt", context),
    )
