"""The part of an erasure that no transaction covers: stored files, and SQLite's write-ahead log."""

import time

from django.core.files.storage import default_storage
from django.db import connection

from loomworks.jobs.run import JobFailed, JobRun
from loomworks.record.events import ERASED
from loomworks.record.models import Event
from loomworks.record.replay import events_of

# Emptying the log waits for readers, and holds up every writer while it does.
LOG_WAIT_MS = 1_000
LOG_TRIES = 60
SECONDS_BETWEEN_TRIES = 10


def purge_erased(run: JobRun) -> None:
    for event in list(events_of(run.engagement, ERASED)):
        _delete_files(event)
    for _ in range(LOG_TRIES):
        if _empty_log():
            return
        time.sleep(SECONDS_BETWEEN_TRIES)
    raise JobFailed("Something kept reading the database, so its write-ahead log may still hold erased text.")


def purge(erased: Event) -> None:
    """One try, at once. The job finishes whatever this leaves."""
    _delete_files(erased)
    _empty_log()


def _delete_files(erased: Event) -> None:
    for name in erased.data["files"]:
        # An imported event could name any file at all.
        if name.startswith(f"{erased.engagement_id}/") and ".." not in name:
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
