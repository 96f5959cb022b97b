from uuid import uuid4

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict
from loomworks.record.access import Right, deciding
from loomworks.record.log import append_event
from loomworks.teams.decisions.membership import refuse_archived
from rooms.memory.mailin import events
from rooms.memory.mailin.keys import new_key
from rooms.memory.mailin.models import MailAddress
from rooms.memory.mailin.selectors import open_address, takes_mail


def renew_address(*, engagement: Engagement, actor: ActorRef) -> None:
    """Make the project's first address, or one that takes the place of the last."""
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE) as access:
        if engagement.is_personal:
            raise Conflict("Your space is yours alone, so it has no address. Open a project.", code="personal")
        refuse_archived(access.engagement)
        if not takes_mail():
            raise Conflict("This installation takes no mail: it has no mailbox in its settings.", code="no_mailbox")
        close_address(engagement=engagement, actor=actor)
        event = append_event(engagement=engagement, actor=actor, kind=events.OPENED, subject_id=uuid4())
        MailAddress.objects.create(
            id=event.subject_id,
            engagement=engagement,
            key=new_key(),
            made_by=actor.responsible,
            opening_event=event,
            created_at=event.at,
        )


def close_address(*, engagement: Engagement, actor: ActorRef) -> None:
    with deciding(engagement=engagement, actor=actor, right=Right.MANAGE):
        if address := open_address(engagement):
            event = append_event(engagement=engagement, actor=actor, kind=events.CLOSED, subject_id=address.id)
            MailAddress.objects.filter(id=address.id).update(closed_at=event.at)
