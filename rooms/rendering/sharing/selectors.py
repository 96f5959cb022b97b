"""Whether a link opens is worked out on every read, so nothing has to remember to close it."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from loomworks.accounts.tokens import token_digest
from loomworks.errors import NotFound
from loomworks.record.access import Access
from loomworks.record.models import Event
from rooms.rendering.models import Render, Share
from rooms.rendering.selectors import MARKS, get_render
from rooms.shaping.selectors import live_citations

# The same words for every cause: the reader is not told that a note was erased, or is now a secret.
CLOSED = "This link has expired or was closed. Ask its sender for a new one."


def get_open_share(token: str) -> tuple[Share, Render]:
    """With the copy that it shows."""
    share = _unended().filter(secret__digest=token_digest(token)).first()
    if share is None or _has_turned_internal(share, copy := _copy_of(share)):
        raise NotFound(CLOSED)
    return share, copy


def live_shares(access: Access, *, render: Render | None = None) -> list[Share]:
    """An Operator sees every one, and anybody else their own."""
    found = _unended().filter(engagement=access.engagement).order_by("-position")
    if not access.can_manage:
        found = found.filter(shared_by=access.actor.responsible)
    if render:
        found = found.filter(Q(render=render) | Q(copy=render))
    return [share for share in found if not _has_turned_internal(share, _copy_of(share))]


def _copy_of(share: Share) -> Render:
    return get_render(engagement=share.engagement, render_id=share.copy_id)


def _unended() -> QuerySet[Share]:
    found = Share.objects.filter(revoked_at=None, expires_at__gt=timezone.now(), secret__isnull=False)
    found = found.filter(engagement__erased_at=None, render__erased=False, copy__erased=False)
    found = found.exclude(render__state=Render.State.RETIRED).exclude(copy__state=Render.State.RETIRED)
    return found.select_related("engagement", "render__shape", "shared_by")


def _has_turned_internal(share: Share, copy: Render) -> bool:
    """Taking the mark off again does not reopen the link."""
    cited = live_citations().filter(shape=share.render.shape_id)
    on_its_notes = Q(subject_id__in=cited.values("assertion")) | Q(subject_id__in=cited.values("assertion__source"))
    marks = Event.objects.filter(on_its_notes, engagement=share.engagement, kind__in=MARKS, position__gt=share.position)
    # The copy may also show the heading over a note that it does not cite.
    return any(mark.data["internal"] for mark in marks) or copy.exposes_internal
