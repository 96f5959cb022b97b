"""Receiving a file: keep the original, record it, and leave the reading to a job."""

import hashlib
import re
from uuid import UUID, uuid4

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models import Max
from django.utils import timezone

from loomworks.accounts.actors import ActorKind, ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Forbidden, Invalid, Refusal, TooLarge
from loomworks.jobs.actions import enqueue
from loomworks.record.access import Right, access_engagement, writing
from loomworks.record.log import append_event, new_text
from loomworks.record.sessions import authorship
from loomworks.text import clean_line, clean_text
from rooms.memory.models import Source
from rooms.memory.uploads import events
from rooms.memory.uploads.models import Upload
from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.wording import tidy
from rooms.memory.uploads.selectors import get_upload

NAME_LIMIT = 255


class StoreRefused(Refusal):
    status = 503
    code = "store_unavailable"


def upload_file(
    *, engagement: Engagement, actor: ActorRef, file: File, replaces: UUID | None = None, shorter_facts: bool = False
) -> Upload:
    """A file with an earlier one's name, or that `replaces` one, is its newer version."""
    access_engagement(actor=actor, engagement_id=engagement.id, right=Right.ADD)
    if actor.kind == ActorKind.AGENT:  # A file's notes are not counted against an agent's cap on held notes.
        raise Forbidden("An agent adds notes one by one or in a batch. Only a person uploads files.")
    name = clean_line(tidy(file.name or ""), name="The file's name", limit=NAME_LIMIT)
    if file.size > limits.FILE_BYTES:
        size, limit = file.size / limits.MEGABYTE, limits.FILE_BYTES // limits.MEGABYTE
        raise TooLarge(
            f"“{name}” is {size:.1f} MB, which is over the limit of {limit} MB. Split it, or save it smaller."
        )
    earlier = get_upload(engagement=engagement, upload_id=replaces) if replaces else None
    checksum = hashlib.sha256()
    for chunk in file.chunks():
        checksum.update(chunk)
    upload = Upload(
        id=uuid4(),
        engagement=engagement,
        file_name=new_text(engagement, name),
        checksum=new_text(engagement, checksum.hexdigest()),
        size=file.size,
        shorter_facts=shorter_facts,
        **authorship(actor),
    )
    try:
        upload.original = stored = default_storage.save(f"{engagement.id}/uploads/{upload.id}", file)
    except OSError as error:
        raise StoreRefused(f"“{name}” was not kept: the file store refused it. Try again shortly.") from error
    try:
        _record(upload, actor, earlier.source if earlier else None)
    except Refusal:
        default_storage.delete(stored)
        raise
    return upload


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


def _record(upload: Upload, actor: ActorRef, source: Source | None) -> None:
    engagement = upload.engagement
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        upload.source = source or Source.objects.get_or_create(engagement=engagement, name=upload.name)[0]
        upload.number = (upload.source.uploads.aggregate(last=Max("number"))["last"] or 0) + 1
        event = append_event(
            engagement=engagement,
            actor=actor,
            kind=events.RECEIVED,
            subject_id=upload.id,
            data={"source_id": upload.source.id, "number": upload.number, "size": upload.size},
            texts={"file_name": upload.file_name, "checksum": upload.checksum},
        )
        label, url = f"Reading “{upload.name}”", upload.get_absolute_url()
        upload.job = enqueue(kind="read_upload", cause=event, label=label, url=url, subject_id=upload.id)
        upload.created_at = event.at
        upload.save(force_insert=True)
