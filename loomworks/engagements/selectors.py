from uuid import UUID

from django.db.models import QuerySet

from loomworks.engagements.models import Engagement, Membership
from loomworks.errors import NotFound


def members_of(*, engagement: Engagement, former: bool = False) -> QuerySet[Membership]:
    found = Membership.objects.filter(engagement=engagement, ended_at__isnull=not former)
    return found.select_related("person").order_by("-ended_at" if former else "started_at", "id")


def get_membership(*, engagement: Engagement, membership_id: UUID) -> Membership:
    membership = Membership.objects.filter(engagement=engagement, id=membership_id).select_related("person").first()
    if membership is None:
        raise NotFound("There is no such member in this project.")
    return membership
