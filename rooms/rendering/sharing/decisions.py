from datetime import timedelta
from uuid import UUID, uuid4

from django.utils import timezone

from loomworks.accounts.actors import ActorRef
from loomworks.accounts.tokens import new_token, token_digest
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Forbidden, Invalid, NotFound
from loomworks.record.access import Right, deciding
from loomworks.record.log import append_event
from rooms.rendering import events
from rooms.rendering.actions import request_ad_hoc_render
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Render, Share, ShareSecret, Specialist
from rooms.rendering.selectors import get_render, live_renders

USUAL_DAYS = 30
MOST_DAYS = 365


def share_render(
    *, engagement: Engagement, actor: ActorRef, render_id: UUID, days: int = USUAL_DAYS
) -> tuple[Share, str]:
    """The link, and its token, which is never stored and cannot be shown again."""
    if not 1 <= days <= MOST_DAYS:
        raise Invalid(f"A link lasts from 1 to {MOST_DAYS} days.")
    with deciding(engagement=engagement, actor=actor):
        render = get_render(engagement=engagement, render_id=render_id)
        if not render.is_live:
            state = "erased" if render.erased else render.status
            raise Conflict(f"{render} is {state}, so it cannot be shared.", code="wrong_state")
        copy, share_id, token = _readers_copy(render, actor), uuid4(), new_token("lws")
        terms = {"render_id": render.id, "copy_id": copy.id, "expires_at": timezone.now() + timedelta(days=days)}
        event = append_event(engagement=engagement, actor=actor, kind=events.SHARED, subject_id=share_id, data=terms)
        made = {"shared_by": actor.responsible, "position": event.position, "created_at": event.at}
        share = Share.objects.create(id=share_id, engagement=engagement, **terms, **made)
        ShareSecret.objects.create(engagement=engagement, share=share, digest=token_digest(token))
    return share, token


def revoke_share(*, engagement: Engagement, actor: ActorRef, share_id: UUID) -> Share:
    """It takes no right beyond having made the link, so that it works in an archived project too."""
    with deciding(engagement=engagement, actor=actor, right=Right.READ) as access:
        share = Share.objects.filter(engagement=engagement, id=share_id).first()
        if share is None:
            raise NotFound("There is no such link in this project.")
        if share.shared_by != actor.responsible and not access.can_manage:
            raise Forbidden("Only an Operator can close somebody else's link.")
        if share.revoked_at is None:
            event = append_event(engagement=engagement, actor=actor, kind=events.SHARE_REVOKED, subject_id=share.id)
            share.revoked_at = event.at
            share.save(update_fields=["revoked_at"])
    return share


def _readers_copy(render: Render, actor: ActorRef) -> Render:
    engagement, specialist = render.engagement, Specialist.READERS_COPY
    made = live_renders(engagement).filter(shape=render.shape_id, specialist=specialist)
    usable = (each for each in made if not each.now_internal and set(each.formats) == set(FORMATS))
    return next(usable, None) or request_ad_hoc_render(
        engagement=engagement, actor=actor, shape_id=render.shape_id, specialist=specialist
    )
