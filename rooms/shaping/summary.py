from django.db.models import Count, Q

from loomworks.engagements.models import Engagement
from loomworks.jobs.models import ACTIVE_STATES
from loomworks.web.ui.summaries import RoomSummary
from rooms.shaping.models import Shape
from rooms.shaping.selectors import WAITING


def summary(engagement: Engagement) -> RoomSummary:
    return RoomSummary(
        **Shape.objects.filter(engagement=engagement).aggregate(
            count=Count("id", filter=Q(state__in=(Shape.State.PENDING, Shape.State.CONFIRMED))),
            running=Count("id", filter=Q(job__state__in=ACTIVE_STATES)),
            waiting=Count("id", filter=WAITING),
        )
    )
