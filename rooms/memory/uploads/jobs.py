import time
from collections.abc import Callable

from loomworks.jobs.run import JobFailed, JobRun
from loomworks.record.log import append_event
from loomworks.teams.notifications.actions import notify
from loomworks.teams.notifications.models import Notification
from rooms.memory.uploads import events
from rooms.memory.uploads.facts import propose_facts
from rooms.memory.uploads.holding import Overtaken, hold_passages
from rooms.memory.uploads.models import Upload
from rooms.memory.uploads.readers.blocks import UnreadableFile
from rooms.memory.uploads.readers.formats import Reading, read_file
from rooms.memory.uploads.selectors import open_original, uploads_in

PROGRESS_SECONDS = 0.5


def read_upload(run: JobRun) -> None:
    upload = uploads_in(run.engagement).get(job=run.job)
    reading = _read(run, upload)
    actor, warnings = run.actor, reading.warnings
    try:
        hold_passages(run, upload, reading.passages)
    except Overtaken:
        warnings.append("A newer version of this file was read in its place.")
    else:
        warnings.extend(propose_facts(run, upload) if upload.shorter_facts else [])
    with run.finishing():
        data = {"format": reading.format, "counts": upload.counts}
        event = append_event(engagement=run.engagement, actor=actor, kind=events.READ, subject_id=upload.id, data=data)
        upload.format, upload.warnings, upload.read_at, upload.unreadable = reading.format, warnings, event.at, False
        upload.save(update_fields=["format", "warnings", "read_at", "unreadable"])
        held = f"{upload.held:,} note{' is' if upload.held == 1 else 's are'} held" if upload.held else "nothing is new"
        notify(
            person=run.job.responsible,
            engagement=run.engagement,
            kind=Notification.Kind.READY,
            message=f"“{upload.name}” has been read: {held}.",
            url=upload.get_absolute_url(),
        )


def _read(run: JobRun, upload: Upload) -> Reading:
    with open_original(upload) as file:
        data = file.read()
    try:
        return read_file(name=upload.name, data=data, report_progress=_throttled(run.progress))
    except UnreadableFile as error:
        Upload.objects.filter(id=upload.id).update(unreadable=True)
        raise JobFailed(str(error)) from None


def _throttled(report: Callable[[int, int], None]) -> Callable[[int, int], None]:
    last = time.monotonic()

    def sometimes(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= PROGRESS_SECONDS:
            report(done, total)
            last = time.monotonic()

    return sometimes
