from django.db.models import Count, Q

from loomworks.engagements.models import Engagement
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.web.ui.summaries import RoomSummary
from rooms.rendering.models import Composition, Render
from rooms.rendering.selectors import ALERTING, LIVE, renders_of


def summary(engagement: Engagement) -> RoomSummary:
    failed = Q(state=Render.State.PRODUCING, job__state=Job.State.FAILED)
    counts = renders_of(engagement).aggregate(
        count=Count("id", filter=LIVE),
        running=Count("id", filter=Q(job__state__in=ACTIVE_STATES) | Q(composition__job__state__in=ACTIVE_STATES)),
        waiting=Count("id", filter=ALERTING | failed | Q(LIVE, composition__state=Composition.State.WAITING)),
    )
    return RoomSummary(**counts)
