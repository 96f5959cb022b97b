"""For a job that needs the notes to have been read."""

import time

from loomworks.engagements.models import Engagement
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.jobs.runner import run_job
from rooms.memory.readings import jobs as reading_jobs
from rooms.memory.readings.selectors import unread

LONGEST_WAIT = 600  # Seconds.


def await_readings(engagement: Engagement) -> bool:
    """It runs the reading job itself unless another worker has it. False if some notes are still unread."""
    deadline = time.monotonic() + LONGEST_WAIT
    active = Job.objects.filter(engagement=engagement, kind=reading_jobs.KIND, state__in=ACTIVE_STATES)
    while unread(engagement):
        if not active.exists():
            reading_jobs.queue_unread()  # An import leaves that to the sweep.
        if (job := active.order_by("created_at").first()) is None or time.monotonic() > deadline:
            return not unread(engagement)
        if job.state == Job.State.QUEUED:
            run_job(job.id)
        if job.state != Job.State.QUEUED or active.filter(id=job.id).exists():
            time.sleep(0.2)
    return True
