from django.core.files.storage import default_storage
from django.db import connection

from loomworks.jobs.run import JobRun
from loomworks.record.events import ERASED
from loomworks.record.models import Event
from loomworks.record.replay import events_of


def purge_erased(run: JobRun) -> None:
    for event in list(events_of(run.engagement, ERASED)):
        purge(event)


def purge(erased: Event) -> None:
    """The part of an erasure that no transaction covers: stored files, and SQLite's write-ahead log."""
    for name in erased.data["files"]:
        # An imported event could name any file at all.
        if name.startswith(f"{erased.engagement_id}/") and ".." not in name:
            default_storage.delete(name)
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
