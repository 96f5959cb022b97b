"""Makes up for lost messages and killed workers."""

from datetime import datetime, timedelta
from itertools import takewhile

from django.conf import settings
from django.utils import timezone

from loomworks.jobs.actions import messages_in, send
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

    for queue in {queue for queue, _ in settings.JOB_HANDLERS.values()}:
        _resend_lost(queue, now)

    old = Job.objects.filter(state=Job.State.FAILED, label="", finished_at__lt=now - FAILED_UPKEEP_KEPT)
    if old.exists():
        old.delete()


def _resend_lost(queue: str, now: datetime) -> None:
    """Not while the queue has a message for each job, or copies would pile up for as long as its workers are away."""
    kinds = [kind for kind, (its_queue, _) in settings.JOB_HANDLERS.items() if its_queue == queue]
    queued = Job.objects.filter(state=Job.State.QUEUED, kind__in=kinds)
    overdue = queued.filter(sent_at__lt=now - timedelta(seconds=settings.JOB_LEASE_SECONDS / 3))
    if overdue.exists() and (waiting := messages_in(queue)) is not None and waiting < queued.count():
        for job in takewhile(send, overdue.order_by("sent_at")[:RESENT_PER_SWEEP]):
            Job.objects.filter(id=job.id).update(sent_at=now)
