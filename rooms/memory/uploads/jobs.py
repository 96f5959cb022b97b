import time
from collections.abc import Callable

from django.template.defaultfilters import pluralize

from loomworks.jobs.run import JobFailed, JobRun
from loomworks.record.log import append_event
from rooms.memory.uploads import events
from rooms.memory.uploads.drops import finish_drop
from rooms.memory.uploads.facts import propose_facts
from rooms.memory.uploads.holding import Overtaken, hold_passages
from rooms.memory.uploads.models import ZIP, Change, Upload
from rooms.memory.uploads.namesakes import settle_identity
from rooms.memory.uploads.readers.blocks import UnreadableFile
from rooms.memory.uploads.readers.formats import READER_VERSION, is_bundle, read_file
from rooms.memory.uploads.selectors import original_bytes, uploads_in
from rooms.memory.uploads.zips import discard_zip, unpack_upload

PROGRESS_SECONDS = 0.5


def read_upload(run: JobRun) -> None:
    upload = uploads_in(run.engagement).get(job=run.job)
    try:
        file_format, warnings = _read(run, upload)
    except UnreadableFile as error:
        _give_up(run, upload, str(error))
        return
    actor = run.actor
    with run.finishing():
        data = {"format": file_format, "counts": upload.counts}
        event = append_event(engagement=run.engagement, actor=actor, kind=events.READ, subject_id=upload.id, data=data)
        Upload.objects.filter(id=upload.id).update(
            format=file_format, warnings=warnings, read_at=event.at, unreadable=False, reader_version=READER_VERSION
        )
        if upload.drop:
            finish_drop(upload.drop, ending=run.job)


def _read(run: JobRun, upload: Upload) -> tuple[str, list[str]]:
    data = b"" if upload.is_zip else original_bytes(upload)
    if is_bundle(data):
        unpack_upload(run, upload, data)
    if upload.is_zip:
        discard_zip(upload)
        return ZIP, upload.warnings
    reading = read_file(name=upload.name, data=data, report_progress=_throttled(run.progress))
    settle_identity(run, upload, reading.passages)
    try:
        hold_passages(run, upload, reading.passages)
    except Overtaken:
        return reading.format, [*reading.warnings, "A newer version of this file was read in its place."]
    facts = propose_facts(run, upload) if upload.shorter_facts else []
    return reading.format, [*reading.warnings, *_cautions(upload), *facts]


def _cautions(upload: Upload) -> list[str]:
    if not (marked := upload.passages.filter(change=Change.NEW, version__assertion__internal=True).count()):
        return []
    return [
        f"{marked:,} new note{pluralize(marked, ' is,s are')} marked internal, because "
        f"{pluralize(marked, 'it,they')} may say what an internal note says. Unmark any that can be shared."
    ]


def _give_up(run: JobRun, upload: Upload, reason: str) -> None:
    """Among other files, the drop's one notification tells of it. Alone, it fails as any job does."""
    Upload.objects.filter(id=upload.id).update(unreadable=True, reader_version=READER_VERSION)
    if upload.drop is None or (upload.drop.uploads.count() == 1 and not upload.drop.is_open):
        raise JobFailed(reason)
    with run.finishing():
        run.leased().update(error=reason)
        finish_drop(upload.drop, ending=run.job)


def _throttled(report: Callable[[int, int], None]) -> Callable[[int, int], None]:
    last = time.monotonic()

    def sometimes(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= PROGRESS_SECONDS:
            report(done, total)
            last = time.monotonic()

    return sometimes
