"""Claims a job, keeps its lease, and records how it ended."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from uuid import UUID, uuid4

from django.conf import settings
from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from loomworks.disk import is_disk_full
from loomworks.errors import Refusal
from loomworks.jobs.actions import send
from loomworks.jobs.models import Job
from loomworks.jobs.run import JobFailed, JobRun, LeaseLost, lease_end
from loomworks.record.meanwhile import ErasedMeanwhile
from loomworks.record.sessions import end_sessions

logger = logging.getLogger(__name__)


def run_job(job_id: UUID) -> None:
    job = claim(job_id)
    if job is None:
        return
    run = JobRun(job)
    try:
        with _renewing(run):
            _handle(run)
    except LeaseLost:
        logger.warning("A job's lease passed to another worker.", extra={"job": str(job.id)})
    except (OperationalError, InterfaceError) as error:
        cause = "The disk is full" if is_disk_full(error) else "The database went away"
        logger.exception("%s; the job runs again when its lease ends.", cause, extra={"job": str(job.id)})
    except (JobFailed, Refusal) as failure:
        fail(job, run.leased(), str(failure))
    except Exception as error:
        logger.exception("A job failed.", extra={"job": str(job.id)})
        fail(job, run.leased(), _reason(error))
    else:
        _close(run)
        _send_successor(job)


def _handle(run: JobRun) -> None:
    while True:
        try:
            return import_string(settings.JOB_HANDLERS[run.job.kind][1])(run)
        except ErasedMeanwhile:
            if not run.leased().exists():
                raise LeaseLost from None
            run.engagement.refresh_from_db()
            run.job.refresh_from_db(fields=["label", "payload"])
            run.started = run.engagement.position


def claim(job_id: UUID) -> Job | None:
    """Of any number of deliveries, the conditional UPDATE lets one through.

    Upkeep waits for the project's earlier job of its kind. Side by side, they would do the same work twice.
    """
    lease = uuid4()
    earlier = _upkeep(OuterRef("engagement"), OuterRef("kind")).filter(state=Job.State.RUNNING, label=OuterRef("label"))
    queued = Job.objects.filter(~Exists(earlier), id=job_id, state=Job.State.QUEUED)
    if not queued.update(
        state=Job.State.RUNNING, lease=lease, lease_expires_at=lease_end(), attempts=F("attempts") + 1
    ):
        return None
    return Job.objects.select_related("engagement", "responsible").filter(id=job_id, lease=lease).first()


def _upkeep(engagement: UUID | OuterRef, kind: str | OuterRef) -> QuerySet[Job]:
    return Job.objects.filter(engagement=engagement, kind=kind, label="")


@transaction.atomic
def fail(job: Job, still_ours: QuerySet[Job], reason: str) -> None:
    if not still_ours.update(state=Job.State.FAILED, error=reason, finished_at=timezone.now(), lease=None):
        return
    end_sessions(basis_id=job.id)
    if not job.is_upkeep:
        import_string(settings.JOB_FAILED)(job, reason)


@transaction.atomic
def _close(run: JobRun) -> None:
    run.leased().update(state=Job.State.DONE, finished_at=timezone.now(), lease=None)
    done = Job.objects.filter(id=run.job.id, state=Job.State.DONE)
    if done.exists():
        end_sessions(basis_id=run.job.id)
        done.filter(label="").delete()


def _send_successor(job: Job) -> None:
    """It may have been delivered, and turned away, while this one ran. After a failure, the sweep sends it."""
    if job.is_upkeep:
        for successor in _upkeep(job.engagement_id, job.kind).filter(state=Job.State.QUEUED):
            send(successor)


def _reason(error: Exception) -> str:
    if isinstance(error, OSError):
        return f"A file could not be read or written: {error.strerror or type(error).__name__}."
    return f"Something unexpected went wrong ({type(error).__name__}). The server's log has the details."


@contextmanager
def _renewing(run: JobRun) -> Iterator[None]:
    stop = threading.Event()

    def renew() -> None:
        while not stop.wait(settings.JOB_LEASE_SECONDS / 3):
            with suppress(DatabaseError, InterfaceError):
                run.leased().update(lease_expires_at=lease_end())
            connection.close()

    threading.Thread(target=renew, name="lease", daemon=True).start()
    try:
        yield
    finally:
        stop.set()
