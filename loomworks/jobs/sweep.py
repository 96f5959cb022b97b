"""Makes up for lost messages and killed workers."""

from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from loomworks.jobs.actions import send
from loomworks.jobs.models import Job
from loomworks.jobs.runner import fail
from loomworks.record.sessions import end_sessions

RESENT_PER_SWEEP = 200
FAILED_UPKEEP_KEPT = timedelta(days=7)


def resend_stalled_jobs() -> None:
    now = timezone.now()
    expired = Job.objects.filter(state=Job.State.RUNNING, lease_expires_at__lt=now)
    for job in expired.select_related("engagement", "responsible"):
        unchanged = expired.filter(id=job.id, lease=job.lease)
        if job.attempts >= settings.JOB_MAX_ATTEMPTS:
            fail(job, unchanged, f"The worker stopped {job.attempts} times before it could finish.")
        elif unchanged.update(state=Job.State.QUEUED, lease=None, sent_at=now):
            end_sessions(basis_id=job.id)
            send(job)

    overdue = now - timedelta(seconds=settings.JOB_LEASE_SECONDS / 3)
    for job in Job.objects.filter(state=Job.State.QUEUED, sent_at__lt=overdue).order_by("sent_at")[:RESENT_PER_SWEEP]:
        if not send(job):
            break
        Job.objects.filter(id=job.id).update(sent_at=now)

    old = Job.objects.filter(state=Job.State.FAILED, label="", finished_at__lt=now - FAILED_UPKEEP_KEPT)
    if old.exists():
        old.delete()
