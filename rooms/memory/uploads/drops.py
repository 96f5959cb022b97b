"""A drop ends when the last of its files has been read or has failed, and its sender is then told, once."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import Q, QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.record.log import lock_engagement
from loomworks.teams.notifications.actions import notify
from loomworks.teams.notifications.models import Notification
from rooms.memory.uploads.models import Drop, Origin, Upload
from rooms.memory.uploads.selectors import uploads_of


@dataclass(frozen=True)
class DropProgress:
    drop: Drop
    uploads: list[Upload]

    @property
    def files(self) -> list[Upload]:
        """Those that could not be read come first."""
        files = (upload for upload in self.uploads if not upload.is_zip)
        return sorted(files, key=lambda file: (file.state != Upload.State.FAILED, file.name))

    @property
    def zips(self) -> list[Upload]:
        return [upload for upload in self.uploads if upload.is_zip]

    @property
    def ended(self) -> int:
        return sum(file.state != Upload.State.PROCESSING for file in self.files)

    @property
    def is_reading(self) -> bool:
        return self.drop.is_open or any(upload.job and upload.job.is_active for upload in self.uploads)

    @property
    def summary(self) -> str:
        files = self.files
        read = [file for file in files if file.read_at]
        unread = len(files) - len(read) + sum(len(each.warnings) for each in self.zips)
        if not read:
            return "None of the files could be read."
        notes = sum(file.held for file in read)
        held = f"{notes:,} note{pluralize(notes, ' is,s are')} held" if notes else "nothing is new"
        what = f"“{read[0].name}” has" if len(read) == 1 else f"{len(read):,} files have"
        again = " again, by a better reader" if read[0].origin == Origin.BETTER_READER else ""
        return f"{what} been read{again}: {held}." + (f" {unread:,} could not be read." if unread else "")


def finish_drop(drop: Drop, *, ending: Job | None = None) -> None:
    """Under the project's lock. `ending` is the job that ends with this transaction."""
    reading = drop.uploads.filter(job__state__in=ACTIVE_STATES).exclude(job=ending.id if ending else None)
    if reading.exists() or not _complete().filter(id=drop.id).update(finished_at=timezone.now()):
        return
    files = list(uploads_of(drop))
    alone = len(files) == 1
    if alone and not files[0].read_at:
        return  # Its job has said why it failed.
    notify(
        person=drop.person,
        engagement=drop.engagement,
        kind=Notification.Kind.READY if any(file.counts for file in files) else Notification.Kind.FAILED,
        message=DropProgress(drop, files).summary,
        url=files[0].get_absolute_url() if alone and not files[0].held else drop.get_absolute_url(),
    )


def _complete() -> QuerySet[Drop]:
    """Unfinished, with no more files to come."""
    return Drop.objects.filter(Q(open_until=None) | Q(open_until__lte=timezone.now()), finished_at=None)


def finish_stalled_drops() -> None:
    """For a drop whose last job failed, and so could not finish it, or whose sync was cut off."""
    waiting = _complete().filter(engagement__erased_at=None, engagement__arrival=None)
    for drop in waiting.exclude(uploads__job__state__in=ACTIVE_STATES).select_related("engagement", "person"):
        with transaction.atomic():
            lock_engagement(drop.engagement)
            finish_drop(drop)
