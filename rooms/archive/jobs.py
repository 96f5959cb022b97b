"""The rest of a large erasure, and the part that no transaction covers: stored files and SQLite's write-ahead log."""

import time
from contextlib import suppress
from datetime import timedelta

from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from loomworks.engagements.models import Engagement
from loomworks.jobs.models import Job
from loomworks.jobs.run import JobFailed, JobRun
from loomworks.record.events import ERASURE_KINDS
from loomworks.record.models import Event, PendingErasure
from loomworks.record.visibility import unrestricted
from rooms.archive.erasure.steps import AlreadyFinished, Steps

FINISH_ERASURE = "finish_erasure"
PAUSE_AFTER_FAILURE = timedelta(minutes=10)
# Emptying the log waits for readers, and holds up every writer while it does.
LOG_WAIT_MS = 1_000
LOG_TRIES = 60
SECONDS_BETWEEN_TRIES = 10


@unrestricted()
def finish_erasure(run: JobRun) -> None:
    if pending := PendingErasure.objects.filter(id=str(run.job.subject_id), engagement=run.engagement).first():
        with suppress(AlreadyFinished):
            steps = Steps(pending, run.actor, run.progress)
            steps.erase_notes()
            steps.erase_the_rest()
        purge(pending.decision)


def resume_erasures() -> None:
    """Other work waits for Retry. An erasure must not, and in an erased project nobody is left to press it."""
    failed = Job.objects.filter(
        subject_id__in=PendingErasure.objects.values("id"),
        state=Job.State.FAILED,
        finished_at__lt=timezone.now() - PAUSE_AFTER_FAILURE,
    )
    if failed.exists():
        failed.update(state=Job.State.QUEUED, error="", attempts=0, finished_at=None)


def purge_erased(run: JobRun) -> None:
    _delete_files(run.engagement, since=0)
    for _ in range(LOG_TRIES):
        if _empty_log():
            return
        time.sleep(SECONDS_BETWEEN_TRIES)
    raise JobFailed("Something kept reading the database, so its write-ahead log may still hold erased text.")


def purge(decision: Event) -> None:
    """One try, at once. The job finishes whatever this leaves."""
    _delete_files(decision.engagement, since=decision.position)
    _empty_log()


def _delete_files(engagement: Engagement, *, since: int) -> None:
    kinds = [kind.name for kind in ERASURE_KINDS]
    events = Event.objects.filter(engagement=engagement, kind__in=kinds, position__gte=since)
    for name in [name for event in events.exclude(body__contains='"files":[]') for name in event.data["files"]]:
        # An imported event could name any file at all.
        if name.startswith(f"{engagement.id}/") and ".." not in name:
            default_storage.delete(name)


def _empty_log() -> bool:
    """False while a long read, such as a backup, still needs it."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return True
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={LOG_WAIT_MS}")
        try:
            is_busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
    return not is_busy
