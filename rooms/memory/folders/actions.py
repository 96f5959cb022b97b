"""One sync: compare, receive what differs, finish. Repeating any step changes nothing more."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import count
from uuid import UUID

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils import timezone

from loomworks.accounts.actors import ActorKind, ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid, TooLarge
from loomworks.jobs.actions import enqueue
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.record.access import Right, writing
from loomworks.record.log import Entry, append_events
from loomworks.record.models import Event
from loomworks.record.sessions import authorship
from loomworks.record.vocabulary import EventKind
from loomworks.text import clean_line
from rooms.memory.folders import events
from rooms.memory.folders.differences import Differences, Listing, differences, recognise
from rooms.memory.folders.models import Folder, Presence, SyncedFile
from rooms.memory.folders.selectors import being_read, files_of, get_folder
from rooms.memory.models import State, VersionStatus
from rooms.memory.uploads import bundles
from rooms.memory.uploads.actions import keep, keeping, new_drop, record, unused_source
from rooms.memory.uploads.drops import finish_drop
from rooms.memory.uploads.models import Drop, Filing, Grounds, Upload
from rooms.memory.uploads.namesakes import NAMESAKES_COMPARED
from rooms.memory.uploads.selectors import filed_uploads, namesakes

SETTLING_JOB = "settle_folder"
LONGEST_SILENCE = timedelta(minutes=5)  # After this, a sync that was cut off counts as finished.
PLACES_KEPT = 20
LEFT_OUT_KEPT = 200
AGENT_CAP_FACTOR = 50  # Files wait as one item, so they may bring far more notes than an agent may add singly.
RECORDED = ("folder_id", "upload_id", "presence", "gone_position")


@dataclass(frozen=True)
class Compared:
    folder: Folder | None  # None for a new one in a dry run, or with nothing in it.
    differences: Differences
    renames: list[dict[str, str]]


def compare_folder(*, engagement: Engagement, actor: ActorRef, listing: Listing, dry_run: bool = False) -> Compared:
    """Say which files to send. Unless it is a dry run, follow the renames and note what is missing."""
    if len({file.path for file in listing.files}) < len(listing.files):
        raise Invalid("Two files have the same path.")
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        folder = recognise(engagement, listing)
        found = differences(folder, listing)
        renames = [{"old": str(file), "new": path} for file, path in found.renamed]
        if dry_run or (folder is None and not (listing.files or listing.left_out)):
            return Compared(folder, found, renames)
        folder = folder or Folder(engagement=engagement, name=_unused_name(engagement, listing.name))
        folder.places = _with_place(folder.places, listing.place)
        folder.left_out, folder.withheld = list(listing.left_out[:LEFT_OUT_KEPT]), len(found.withheld)
        _touch(folder, actor)
        _follow(folder, actor, found)
        first_seen = [file for file in found.found if listing.place not in file.places]
        for file in first_seen:
            file.places = _with_place(file.places, listing.place)
        SyncedFile.objects.bulk_update(first_seen, ["places"], batch_size=500)
    return Compared(folder, found, renames)


def _follow(folder: Folder, actor: ActorRef, found: Differences) -> None:
    for file, path in found.renamed:
        _vacate(folder, path)
        file.digest, file.path = folder.digest_of(path), path if file.path else ""
    save_files(actor, events.RENAMED, [file for file, _ in found.renamed])
    for original, path in found.copies_of_erased:
        _vacate(folder, path)
        copy = SyncedFile(engagement=folder.engagement, folder=folder, upload=original.upload)
        copy.digest, copy.path = folder.digest_of(path), path if original.path else ""
        save_files(actor, events.COPIED, [copy])
        found.found.append(copy)
    missed = [file for file in found.missing if file.presence == Presence.PRESENT]
    for file in missed:
        file.presence, file.gone_position = Presence.MISSING, folder.engagement.position
    save_files(actor, events.MISSED, missed)


def receive_files(
    *, engagement: Engagement, actor: ActorRef, folder_id: UUID, place: str, files: Sequence[File], paths: Sequence[str]
) -> list[dict[str, str]]:
    """They join the folder's open drop. Gives the files that were refused, each with the reason."""
    if len(paths) != len(files):
        raise Invalid(f"Give one path for each file: there are {len(files)} files and {len(paths)} paths.")
    folder = get_folder(engagement=engagement, folder_id=folder_id)
    _refuse_over_cap(engagement, actor)
    refused = []
    for file, path in zip(files, paths, strict=True):
        try:
            _receive(folder, actor, place, file, path)
        except (Invalid, TooLarge, _Erased) as refusal:
            refused.append({"path": path, "error": refusal.detail})
    return refused


class _Erased(Conflict):
    pass


def _receive(folder: Folder, actor: ActorRef, place: str, content: File, path: str) -> None:
    if bundles.is_hidden(path) or not bundles.clean_path(path):
        raise Invalid("A hidden file, or one with no name, is not synced.")
    engagement = folder.engagement
    with keeping() as kept:
        kept.append(upload := keep(engagement, actor, content, f"{folder.name}/{path}"))
        with writing(engagement=engagement, actor=actor, right=Right.ADD):
            folder.refresh_from_db()
            file = files_of(folder).filter(digest=folder.digest_of(path)).first()
            if file and file.is_blocked:
                raise _Erased("Words were erased from it. An Operator can let it be synced again.", code="erased")
            if file and file.upload.checksum.body == upload.checksum.body and not file.needs_sending:
                default_storage.delete(upload.original.name or "")
                return
            if file is None:
                _vacate(folder, path)
                file = SyncedFile(engagement=engagement, folder=folder, digest=folder.digest_of(path))
                _file_as_new(folder, upload)
            elif file.upload.file_name.is_erased or _has_yielded_its_source(file):
                _file_as_new(folder, upload)
            else:
                _file_as_version(file, upload)
            record([upload], actor, _open_drop(folder, actor))
            _touch(folder, actor)
            file.path, file.upload, file.places = path, upload, _with_place(file.places, place)
            file.presence, file.gone_position, file.allowed = Presence.PRESENT, None, False
            save_files(actor, events.SENT, [file])


def _has_yielded_its_source(file: SyncedFile) -> bool:
    """Copies of an erased file share its source, and the first to be sent again keeps it."""
    last = file.upload
    return file.folder.files.filter(upload__source=last.source_id, upload__number__gt=last.number).exists()


def _file_as_version(file: SyncedFile, upload: Upload) -> None:
    last = file.upload
    upload.source, upload.gone_position = last.source, file.gone_position
    if last.filing == Filing.PENDING and last.unreadable:  # It may still be any of the files that that one might.
        upload.filing, upload.candidates = Filing.PENDING, last.candidates
    elif last.filing == Filing.PENDING and last.state == Upload.State.PROCESSING:
        raise Invalid("Its last version is still being read. The next sync will take this one.")
    else:
        upload.filing, upload.grounds, upload.compared_with = Filing.VERSION, Grounds.PATH, last


def _file_as_new(folder: Folder, upload: Upload) -> None:
    """It may be a missing file, renamed and edited, or one that was uploaded by hand before the folder was synced."""
    gone = files_of(folder).filter(presence__in=(Presence.MISSING, Presence.DELETED)).exclude(upload__original="")
    likeliest = sorted(gone, key=lambda file: _unlikeness(file, upload))[:NAMESAKES_COMPARED]
    newest = [filed_uploads().filter(source=file.upload.source_id).order_by("number").last() for file in likeliest]
    by_hand = [other for other in namesakes(upload) if not SyncedFile.objects.filter(upload__source=other.source_id)]
    upload.candidates = [str(other.id) for other in (*by_hand, *newest) if other]
    upload.source, upload.filing = unused_source(upload), Filing.PENDING if upload.candidates else Filing.FIRST


def _unlikeness(file: SyncedFile, upload: Upload) -> tuple[bool, bool, int]:
    is_older = file.presence != Presence.MISSING
    return posixpath.basename(file.path) != upload.base_name, is_older, abs(file.upload.size - upload.size)


def finish_sync(*, engagement: Engagement, actor: ActorRef, folder_id: UUID) -> Folder:
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        folder = get_folder(engagement=engagement, folder_id=folder_id)
        folder.open_until = None
        folder.save(update_fields=["open_until"])
        if folder.drop:
            _close(folder.drop)
        queue_settling(folder)
    return folder


def queue_settling(folder: Folder) -> None:
    """Under the project's lock. What is still missing, once all that came has been read, was deleted."""
    missing = folder.files.filter(presence=Presence.MISSING).first()
    jobs = Job.objects.filter(engagement=folder.engagement_id, kind=SETTLING_JOB, subject_id=folder.id)
    if missing is None or folder.is_open or being_read(folder).exists() or jobs.filter(state__in=ACTIVE_STATES):
        return
    cause = Event.objects.filter(subject_id=missing.id, kind=events.MISSED.name).latest("position")
    enqueue(kind=SETTLING_JOB, cause=cause, label="", subject_id=folder.id)


def save_files(actor: ActorRef, kind: EventKind, files: Sequence[SyncedFile]) -> None:
    """Under the project's lock."""
    for file in files:
        file.save()
    if files:
        entries = [Entry(kind, file.id, {column: getattr(file, column) for column in RECORDED}) for file in files]
        append_events(engagement=files[0].engagement, actor=actor, entries=entries)


def _vacate(folder: Folder, path: str) -> None:
    """A file that went from this path earlier keeps its row, and gives up the path."""
    if former := folder.files.filter(digest=folder.digest_of(path)).first():
        folder.files.filter(id=former.id).update(digest=former.id.hex)


def _open_drop(folder: Folder, actor: ActorRef) -> Drop:
    if folder.drop is None or not folder.drop.is_open or folder.drop.person != actor.responsible:
        folder.drop = new_drop(folder.engagement, actor)
    folder.drop.open_until = timezone.now() + LONGEST_SILENCE
    folder.drop.save(update_fields=["open_until"])
    return folder.drop


def _close(drop: Drop) -> None:
    if drop.open_until:
        drop.open_until = None
        drop.save(update_fields=["open_until"])
        finish_drop(drop)


def _touch(folder: Folder, actor: ActorRef) -> None:
    for column, value in authorship(actor).items():
        setattr(folder, column, value)
    folder.synced_at = timezone.now()
    folder.open_until = folder.synced_at + LONGEST_SILENCE
    folder.save()


def _with_place(places: list[str], place: str) -> list[str]:
    return [*(each for each in places if each != place), place][-PLACES_KEPT:]


def _unused_name(engagement: Engagement, name: str) -> str:
    name = clean_line(name, name="The folder's name")
    taken = set(Folder.objects.filter(engagement=engagement).values_list("name", flat=True))
    return next(each for n in count(1) if (each := f"{name} ({n})" if n > 1 else name) not in taken)


def _refuse_over_cap(engagement: Engagement, actor: ActorRef) -> None:
    if actor.kind != ActorKind.AGENT:
        return
    sources = Upload.objects.filter(author_agent=actor.id).values("source")
    held = VersionStatus.objects.filter(engagement=engagement, state=State.HELD, assertion__source__in=sources).count()
    if held >= (cap := AGENT_CAP_FACTOR * settings.AGENT_HELD_NOTE_CAP):
        detail = f"This agent's files have {held:,} held notes and may have {cap:,}."
        raise Conflict(f"{detail} A person must decide on some first.", code="held_cap")
