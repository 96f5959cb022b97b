from loomworks.engagements.models import Engagement
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.web.ui.summaries import RoomSummary
from rooms.memory.room.selectors import waiting_tally


def summary(engagement: Engagement) -> RoomSummary:
    tally, _ = waiting_tally(engagement)
    reading = Job.objects.filter(engagement=engagement, state__in=ACTIVE_STATES, kind="read_upload").count()
    return RoomSummary(count=tally.saved, running=reading, waiting=tally.held)
