"""After an upgrade, stored files go to the better reader. What it reads differently is held, like a newer version."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.jobs.run import JobRun
from loomworks.record.models import Event
from rooms.memory.uploads import events
from rooms.memory.uploads.actions import keep_copy, keeping, new_drop, record
from rooms.memory.uploads.models import Origin, Upload
from rooms.memory.uploads.readers.blocks import UnreadableFile
from rooms.memory.uploads.readers.formats import READER_VERSION, read_file
from rooms.memory.uploads.selectors import filed_uploads, original_bytes, stored_passages

KIND = "reread_uploads"
FILES_PER_JOB = 100
PAUSE_AFTER_FAILURE = timedelta(hours=1)


def reread_uploads(run: JobRun) -> None:
    due = list(_outdated().filter(engagement=run.engagement).order_by("created_at")[:FILES_PER_JOB])
    with keeping() as kept:
        for done, upload in enumerate(due):
            run.progress(done, len(due))
            if _reads_differently(upload):
                kept.append(keep_copy(upload, run.actor, Origin.BETTER_READER))
        with run.finishing():
            # A copy of a file that has had a newer version meanwhile would undo that version.
            if _outdated().filter(id__in=[upload.id for upload in due]).count() < len(due):
                raise NotFound("A file changed while it was being read again.")
            Upload.objects.filter(id__in=[upload.id for upload in due]).update(reader_version=READER_VERSION)
            if kept:
                record(kept, run.actor, new_drop(run.engagement, run.actor))


def queue_rereading() -> None:
    """Whoever last uploaded one of a project's outdated files answers for the job, and is told of its result."""
    lately = Q(state__in=ACTIVE_STATES) | Q(
        state=Job.State.FAILED, finished_at__gt=timezone.now() - PAUSE_AFTER_FAILURE
    )
    under_way = Job.objects.filter(lately, engagement=OuterRef("engagement"), kind=KIND)
    waiting = _outdated().filter(~Exists(under_way)).order_by("created_at")
    for upload_id in dict(waiting.values_list("engagement", "id")).values():
        if cause := Event.objects.filter(subject_id=upload_id, kind=events.RECEIVED.name).first():
            with transaction.atomic():
                enqueue_upkeep(kind=KIND, cause=cause)


def _outdated() -> QuerySet[Upload]:
    """Each file's newest version, and any later one that could not be read, if only earlier readers tried it."""
    newer = filed_uploads().filter(source=OuterRef("source"), number__gt=OuterRef("number"))
    deleted = Upload.objects.filter(source=OuterRef("source"), synced__gone_position__isnull=False).filter(
        ~Exists(newer.filter(origin=Origin.SENT))
    )
    return (
        Upload.objects.filter(Q(read_at__isnull=False) | Q(unreadable=True), reader_version__lt=READER_VERSION)
        .filter(~Exists(newer), engagement__erased_at=None, engagement__arrival=None)
        .exclude(original="")
        .exclude(Exists(deleted))
        .exclude(engagement__state=Engagement.State.ARCHIVED)
    )


def _reads_differently(upload: Upload) -> bool:
    try:
        passages = read_file(name=upload.name, data=original_bytes(upload)).passages
    except (UnreadableFile, NotFound):
        return False
    now, then = ([(each.text, each.heading) for each in read] for read in (passages, stored_passages(upload)))
    return now != then
