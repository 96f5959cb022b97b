"""Reads of synced folders. The caller has already been given `Access` to the engagement."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any
from uuid import UUID

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet, Subquery

from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.jobs.models import ACTIVE_STATES
from rooms.memory.folders.models import Folder, Presence, SyncedFile
from rooms.memory.models import State, VersionStatus
from rooms.memory.uploads.drops import DropProgress
from rooms.memory.uploads.models import Origin, Upload
from rooms.memory.uploads.selectors import uploads_of


def folders_in(engagement: Engagement) -> QuerySet[Folder]:
    found = Folder.objects.filter(engagement=engagement).select_related("author_person", "author_agent", "drop")
    present = Count("files", filter=Q(files__presence=Presence.PRESENT))
    return found.annotate(file_count=present).order_by("name", "id")


def get_folder(*, engagement: Engagement, folder_id: UUID) -> Folder:
    if (found := folders_in(engagement).filter(id=folder_id).first()) is None:
        raise NotFound("There is no such synced folder in this project.")
    return found


def synced_files() -> QuerySet[SyncedFile]:
    """Without those that went and live on: under another name, edited, or in a version that somebody uploaded."""
    later = Upload.objects.filter(source=OuterRef("upload__source"), number__gt=OuterRef("upload__number"))
    twins = SyncedFile.objects.filter(upload=OuterRef("upload"), presence=Presence.PRESENT)
    current = Q(presence=Presence.PRESENT) | Q(~Exists(later.filter(origin=Origin.SENT)), ~Exists(twins))
    related = ("folder", "upload__checksum", "upload__file_name", "upload__job")
    return SyncedFile.objects.filter(current).select_related(*related).order_by("path", "id")


def files_of(folder: Folder) -> QuerySet[SyncedFile]:
    return synced_files().filter(folder=folder)


def get_file(*, engagement: Engagement, file_id: UUID) -> SyncedFile:
    if (found := synced_files().filter(engagement=engagement, id=file_id).first()) is None:
        raise NotFound("There is no such synced file in this project.")
    return found


def saved_notes(file: SyncedFile) -> QuerySet[VersionStatus]:
    saved = VersionStatus.objects.filter(assertion__source=file.upload.source_id, state=State.COMMITTED)
    return saved.order_by("display_number")


def offers(places: Any) -> QuerySet[Any]:
    """The deleted files that have saved notes. An offer's `version` is the position at which the last was saved."""
    saved = VersionStatus.objects.filter(assertion__source=OuterRef("upload__source"), state=State.COMMITTED)
    of_the_file = saved.values("assertion__source")
    return (
        synced_files()
        .filter(Exists(saved), engagement__in=places, presence=Presence.DELETED)
        .annotate(
            notes=Subquery(of_the_file.annotate(notes=Count("id")).values("notes")),
            version=Subquery(of_the_file.annotate(last=Max("committed_position")).values("last")),
        )
    )


def blocked_files(folder: Folder) -> QuerySet[SyncedFile]:
    return files_of(folder).filter(upload__checksum__salt="", allowed=False, presence=Presence.PRESENT)


def being_read(folder: Folder) -> QuerySet[SyncedFile]:
    return folder.files.filter(upload__job__state__in=ACTIVE_STATES)


@dataclass(frozen=True)
class FolderStatus:
    folder: Folder

    @cached_property
    def reading(self) -> int:
        return being_read(self.folder).count()

    @cached_property
    def is_busy(self) -> bool:
        return bool(self.reading) or self.folder.files.filter(presence=Presence.MISSING).exists()

    @cached_property
    def unread(self) -> list[SyncedFile]:
        files = files_of(self.folder).filter(presence=Presence.PRESENT, upload__read_at=None)
        return list(files.exclude(upload__job__state__in=ACTIVE_STATES).exclude(upload__checksum__salt=""))

    @property
    def offered(self) -> int:
        return offers([self.folder.engagement_id]).filter(folder=self.folder).count()

    @property
    def summary(self) -> str:
        """Of the latest drop, once it has been read."""
        drop = self.folder.drop
        return DropProgress(drop, list(uploads_of(drop))).summary if drop and not self.reading else ""
