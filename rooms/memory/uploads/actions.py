"""Receiving files: keep the originals, record them, and leave the reading to jobs."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import PurePosixPath
from typing import Any
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Max
from django.utils import timezone

from loomworks.accounts.actors import ActorKind, ActorRef
from loomworks.disk import DISK_FULL, is_disk_full
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Forbidden, Invalid, Refusal, TooLarge
from loomworks.jobs.actions import enqueue
from loomworks.record.access import Right, access_engagement, writing
from loomworks.record.log import append_event, new_text
from loomworks.record.models import AgentIdentity, Event
from loomworks.record.sessions import authorship
from loomworks.text import clean_line, clean_text
from rooms.memory.models import Source, State
from rooms.memory.uploads import bundles, events
from rooms.memory.uploads.bundles import NAME_LIMIT
from rooms.memory.uploads.models import Drop, Filing, Grounds, Origin, Upload
from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.formats import READER_VERSION
from rooms.memory.uploads.selectors import dismissed_passages, get_upload, is_newest, namesakes, original_bytes

RECORDED = ("source_id", "number", "size", "drop_id", "packed_in_id", "origin", "filing", "grounds", "compared_with_id")


class StoreRefused(Refusal):
    status = 503
    code = "store_unavailable"


class DiskFull(Refusal):
    status = 507
    code = "disk_full"


@dataclass(frozen=True)
class Received:
    drop: Drop
    uploads: list[Upload]
    refusals: list[str]


def upload_files(
    *,
    engagement: Engagement,
    actor: ActorRef,
    files: Sequence[File],
    paths: Sequence[str] = (),
    replaces: UUID | None = None,
    shorter_facts: bool = False,
) -> Received:
    """One drop, in which a bad file never stops the others. A file's path, if it is given one, is its name."""
    _authorise(engagement, actor)
    if paths and len(paths) != len(files):
        raise Invalid(f"Give one path for each file, or none: there are {len(files)} files and {len(paths)} paths.")
    named = list(zip(files, paths or [""] * len(files), strict=True))
    named = [(file, path) for file, path in named if not bundles.is_hidden(path)]
    if not named:
        raise Invalid("Choose at least one file. Hidden files in a folder are passed over.")
    if len(named) > bundles.FILES:
        raise TooLarge(f"That is {len(named):,} files, and one drop takes {bundles.FILES}. Send them in parts.")
    if replaces and len(named) > 1:
        raise Invalid("Only one file can be the newer version of another.")
    earlier = get_upload(engagement=engagement, upload_id=replaces) if replaces else None
    told = {"source": earlier.source, "filing": Filing.VERSION, "grounds": Grounds.PERSON} if earlier else {}
    refusals: list[Refusal] = []
    with keeping() as kept:
        for file, path in named:
            try:
                name = path or file.name or ""
                kept.append(keep(engagement, actor, file, name, shorter_facts=shorter_facts, **told))
            except Refusal as refusal:
                refusals.append(refusal)
        if not kept:
            raise refusals[0] if len(refusals) == 1 else Invalid(" ".join(each.detail for each in refusals))
        with writing(engagement=engagement, actor=actor, right=Right.ADD):
            drop = new_drop(engagement, actor)
            record(kept, actor, drop)
    return Received(drop, kept, [refusal.detail for refusal in refusals])


def upload_file(
    *,
    engagement: Engagement,
    actor: ActorRef,
    file: File,
    path: str = "",
    replaces: UUID | None = None,
    shorter_facts: bool = False,
) -> Upload:
    received = upload_files(
        engagement=engagement, actor=actor, files=[file], paths=[path], replaces=replaces, shorter_facts=shorter_facts
    )
    return received.uploads[0]


def paste_text(
    *, engagement: Engagement, actor: ActorRef, text: str, name: str = "", shorter_facts: bool = False
) -> Upload:
    clean_text(text, name="The text", limit=limits.FILE_BYTES)
    if not (name := clean_line(name, name="The name", limit=NAME_LIMIT, required=False)):
        # With a name of its own, so that it is not taken for a newer version of the last paste.
        taken = Source.objects.filter(engagement=engagement, name__startswith="Pasted text").count()
        name = f"Pasted text {taken + 1} ({timezone.localtime():%Y-%m-%d %H.%M})"
    if name in {".", ".."}:
        raise Invalid("Give the text a name with letters or digits in it.")
    file = ContentFile(text.encode(), name=re.sub(r"[/\\]", "-", name))
    return upload_file(engagement=engagement, actor=actor, file=file, shorter_facts=shorter_facts)


def hold_again(*, engagement: Engagement, actor: ActorRef, upload_id: UUID) -> Upload:
    """Read the file once more, and hold the passages that were dismissed."""
    _authorise(engagement, actor)
    with keeping() as kept, writing(engagement=engagement, actor=actor, right=Right.ADD):
        upload = get_upload(engagement=engagement, upload_id=upload_id)
        if not is_newest(upload):
            raise Conflict("There is a newer version of this file. Open that one.", code="stale_version")
        if upload.state != Upload.State.DONE or not dismissed_passages(upload).exists():
            raise Conflict("None of this file's notes is dismissed.", code="wrong_state")
        kept.append(keep_copy(upload, actor, Origin.WANTED))
        record(kept, actor, new_drop(engagement, actor))
    return kept[0]


@contextmanager
def keeping() -> Iterator[list[Upload]]:
    """For uploads whose originals are stored. If they are not then recorded, the originals go."""
    kept: list[Upload] = []
    try:
        yield kept
    except Exception:
        for upload in kept:
            default_storage.delete(upload.original.name or "")
        raise


def keep(engagement: Engagement, actor: ActorRef, file: File, path: str, **columns: Any) -> Upload:
    """Store the original. The upload is not yet saved."""
    name = clean_line(bundles.clean_path(path), name="The file's name", limit=NAME_LIMIT)
    limit = bundles.ZIP_BYTES if name.lower().endswith(".zip") else limits.FILE_BYTES
    if file.size > limit:
        size, most = file.size / limits.MEGABYTE, limit // limits.MEGABYTE
        raise TooLarge(
            f"“{name}” is {size:.1f} MB, which is over the limit of {most} MB. Split it, or save it smaller."
        )
    checksum = hashlib.sha256()
    for chunk in file.chunks():
        checksum.update(chunk)
    upload = Upload(
        id=uuid4(),
        engagement=engagement,
        file_name=new_text(engagement, name),
        checksum=new_text(engagement, checksum.hexdigest()),
        size=file.size,
        reader_version=READER_VERSION,
        **authorship(actor),
        **columns,
    )
    try:
        upload.original = default_storage.save(f"{engagement.id}/uploads/{upload.id}", file)
    except OSError as error:
        if is_disk_full(error):
            raise DiskFull(f"“{name}” was not kept. {DISK_FULL}") from error
        raise StoreRefused(f"“{name}” was not kept: the file store refused it. Try again shortly.") from error
    return upload


def keep_copy(upload: Upload, actor: ActorRef, origin: Origin) -> Upload:
    """The same file, as the next version of its source. One that was never read has yet to be compared."""
    filing = Filing.VERSION if upload.read_at else Filing.PENDING
    file = ContentFile(original_bytes(upload))
    return keep(upload.engagement, actor, file, upload.name, source=upload.source, origin=origin, filing=filing)


def new_drop(engagement: Engagement, actor: ActorRef) -> Drop:
    return Drop.objects.create(engagement=engagement, person=actor.responsible, created_at=timezone.now())


def record(uploads: Sequence[Upload], actor: ActorRef, drop: Drop | None) -> None:
    """Under the project's lock. An upload waits in the source of its name until its job has compared the two."""
    for upload in uploads:
        engagement, upload.drop = upload.engagement, drop
        if drop and drop.mailed_by_id:
            _file_apart(upload)
        elif not upload.filing:
            upload.source = Source.objects.get_or_create(engagement=engagement, name=upload.name)[0]
            has_namesake = Upload.objects.filter(engagement=engagement, file_name__body=upload.name).exists()
            upload.filing = Filing.PENDING if has_namesake or upload.source.uploads.exists() else Filing.FIRST
        upload.number = next_number(upload.source)
        event = append_event(
            engagement=engagement,
            actor=actor,
            kind=events.RECEIVED,
            subject_id=upload.id,
            data={column: getattr(upload, column) for column in RECORDED},
            texts={"file_name": upload.file_name, "checksum": upload.checksum},
        )
        queue_reading(upload, event)
        upload.created_at = event.at
        upload.save(force_insert=True)


def queue_reading(upload: Upload, cause: Event) -> None:
    label, url = f"Reading “{upload.name}”", upload.get_absolute_url()
    upload.job = enqueue(
        kind="read_upload", cause=cause, label=label, url=url, subject_id=upload.id, agent=_mail_sender(upload)
    )


def next_number(source: Source) -> int:
    return int(source.uploads.aggregate(last=Max("number", default=0))["last"]) + 1


def unused_source(upload: Upload) -> Source:
    """`minutes (2).docx`, as a file manager would call it."""
    suffix = PurePosixPath(upload.name).suffix[:20]
    stem = upload.name.removesuffix(suffix)[: NAME_LIMIT - len(suffix) - 10]
    sources = Source.objects.filter(engagement=upload.engagement)
    kin = sources.filter(name__startswith=stem)
    live = kin.filter(assertions__statuses__state__in=(State.HELD, State.COMMITTED))
    taken = {*kin.filter(uploads__isnull=False).values_list("name", flat=True), *live.values_list("name", flat=True)}
    names = (f"{stem} ({number}){suffix}" if number > 1 else upload.name for number in count(1))
    return sources.get_or_create(engagement=upload.engagement, name=next(n for n in names if n not in taken))[0]


def _file_apart(upload: Upload) -> None:
    """Mail is a separate file whatever its name, since a newer version would take back the earlier one's held notes."""
    upload.source, upload.compared_with = unused_source(upload), next(iter(namesakes(upload)), None)
    upload.filing, upload.grounds = (Filing.SEPARATE, Grounds.MAIL) if upload.compared_with else (Filing.FIRST, "")
    if upload.packed_in:
        Source.objects.filter(id=upload.source_id).update(sent_on=upload.packed_in.source.sent_on)


def _mail_sender(upload: Upload) -> AgentIdentity | None:
    """Mailed words are held in their sender's name, however often they are read again."""
    is_copy = upload.origin != Origin.SENT
    sent = upload.source.uploads.filter(origin=Origin.SENT).order_by("number").last() if is_copy else upload
    return sent.author_agent if sent and sent.author_agent and sent.author_agent.role == AgentIdentity.MAIL else None


def _authorise(engagement: Engagement, actor: ActorRef) -> None:
    access_engagement(actor=actor, engagement_id=engagement.id, right=Right.ADD)
    if actor.kind == ActorKind.AGENT:  # A file's notes are not counted against an agent's cap on held notes.
        raise Forbidden("An agent adds notes one by one or in a batch. Only a person uploads files.")
