from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from loomworks.engagements.models import Engagement
from loomworks.jobs.models import Job
from loomworks.jobs.run import JobRun
from loomworks.record.log import lock_engagement
from loomworks.record.pacing import paced
from rooms.memory.actions import take_back
from rooms.memory.folders import events
from rooms.memory.folders.actions import LONGEST_SILENCE, SETTLING_JOB, queue_settling, save_files
from rooms.memory.folders.models import Folder, Presence, SyncedFile
from rooms.memory.folders.selectors import files_of
from rooms.memory.models import How, State
from rooms.memory.selectors import all_versions


def settle_folder(run: JobRun) -> None:
    """The missing files are deleted: their held notes stop waiting, and their saved ones are offered."""
    folder, actor = Folder.objects.get(id=str(run.job.subject_id)), run.actor
    missing = folder.files.filter(presence=Presence.MISSING)
    for file_id in list(missing.values_list("id", flat=True)):
        # Both are read again under the lock, since the file may come back meanwhile.
        source = files_of(folder).filter(id=file_id, presence=Presence.MISSING).values("upload__source")
        held = all_versions().filter(
            assertion__source__in=source, status__state=State.HELD, how=How.UPLOADED, author_agent__isnull=False
        )
        for ids in paced(list(held.values_list("id", flat=True))):
            with run.storing():
                take_back(engagement=run.engagement, actor=actor, versions=list(held.filter(id__in=ids)))
        with run.storing():
            if file := missing.filter(id=file_id).first():
                file.presence = Presence.DELETED
                save_files(actor, events.DELETED, [file])


def settle_folders() -> None:
    """For a sync whose files were still being read when it finished, or that was cut off."""
    failed = Job.objects.filter(
        kind=SETTLING_JOB, state=Job.State.FAILED, finished_at__gt=timezone.now() - LONGEST_SILENCE
    )
    due = Folder.objects.filter(
        Q(open_until=None) | Q(open_until__lte=timezone.now()),
        id__in=SyncedFile.objects.filter(presence=Presence.MISSING).values("folder"),
        engagement__erased_at=None,
        engagement__arrival=None,
    )
    due = due.exclude(id__in=failed.values("subject_id")).exclude(engagement__state=Engagement.State.ARCHIVED)
    for folder in due.select_related("engagement"):
        with transaction.atomic():
            lock_engagement(folder.engagement)
            queue_settling(Folder.objects.get(id=folder.id))
