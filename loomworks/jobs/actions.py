import logging
from typing import Any
from uuid import UUID

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from loomworks.accounts.actors import ActorRef
from loomworks.celery import app
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict
from loomworks.jobs.events import RETRIED
from loomworks.jobs.models import Job
from loomworks.record.access import Right, writing
from loomworks.record.log import append_event
from loomworks.record.models import AgentIdentity, Event

logger = logging.getLogger(__name__)
TASK_NAME = "loomworks.run_job"


def enqueue(
    *,
    kind: str,
    cause: Event,
    label: str,
    subject_id: UUID | None = None,
    url: str = "",
    payload: dict[str, Any] | None = None,
    agent: AgentIdentity | None = None,
) -> Job:
    """Queue work that the event `cause` authorised. Its responsible person answers for the job."""
    if kind not in settings.JOB_HANDLERS or cause.responsible_id is None:
        raise ValueError(f"The job {kind} needs a handler and a responsible person.")
    job = Job.objects.create(
        engagement_id=cause.engagement_id,
        kind=kind,
        label=label[:300],
        url=url,
        subject_id=subject_id,
        payload=payload or {},
        responsible_id=cause.responsible_id,
        authorised_by=cause,
        agent=agent,
    )
    transaction.on_commit(lambda: send(job))
    return job


def enqueue_upkeep(*, kind: str, cause: Event) -> None:
    """Queue a catch-up job, unless one already waits. Its handler finds for itself what there is to do."""
    waiting = Job.objects.filter(engagement_id=cause.engagement_id, state=Job.State.QUEUED, kind=kind, label="")
    # An UPDATE, not a read: its row lock keeps a worker from starting until our writes are visible.
    if not waiting.update(error=""):
        enqueue(kind=kind, cause=cause, label="")


def retry_job(*, engagement: Engagement, job: Job, actor: ActorRef) -> Job:
    """Whoever asks for the retry answers for the job from then on."""
    right = Right.ADD if job.responsible_id == actor.id else Right.WORK
    with writing(engagement=engagement, actor=actor, right=right):
        job.refresh_from_db()
        if job.state == Job.State.DONE:
            raise Conflict("That work has already finished.")
        if job.state == Job.State.FAILED:
            job.authorised_by = append_event(engagement=engagement, actor=actor, kind=RETRIED, subject_id=job.id)
            job.responsible, job.state, job.sent_at = actor.responsible, Job.State.QUEUED, timezone.now()
            job.error, job.attempts, job.finished_at = "", 0, None
            job.save()
            transaction.on_commit(lambda: send(job))
    return job


def send(job: Job) -> bool:
    queue, _ = settings.JOB_HANDLERS[job.kind]
    try:
        app.send_task(TASK_NAME, args=[str(job.id)], queue=queue)
    except Exception:
        logger.warning("The broker did not take a job; the sweep will send it again.", extra={"job": str(job.id)})
        return False
    return True


def messages_in(queue: str) -> int | None:
    """None if the broker is away."""
    try:
        with app.connection_for_write() as broker:
            return int(broker.default_channel.queue_declare(queue).message_count)
    except Exception:
        logger.warning("The broker is not answering; the sweep will try again.")
        return None
