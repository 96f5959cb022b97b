from django.db.models import Count, Q

from loomworks.engagements.models import Engagement
from loomworks.jobs.models import ACTIVE_STATES
from loomworks.web.ui.summaries import RoomSummary
from rooms.manifestation.models import Manifestation


def summary(engagement: Engagement) -> RoomSummary:
    return RoomSummary(
        **Manifestation.objects.filter(engagement=engagement).aggregate(
            count=Count("id", filter=Q(state=Manifestation.State.READY)),
            running=Count("id", filter=Q(job__state__in=ACTIVE_STATES)),
            waiting=Count("id", filter=Q(state=Manifestation.State.PREVIEW)),
        )
    )
