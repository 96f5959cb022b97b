"""An original cannot be edited, so one that holds erased words goes whole. The file's other notes stay."""

import html
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from uuid import UUID
from zipfile import BadZipFile, ZipFile, is_zipfile

from django.db.models import QuerySet

from loomworks.errors import NotFound
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.record.erasure import Copy, Erasure, Sought, chunks
from loomworks.record.models import ERASED_MARK, Text
from loomworks.teams.notifications.models import Notification
from rooms.memory.models import Assertion, AssertionVersion, State, VersionStatus
from rooms.memory.uploads.models import Change, Upload, UploadPassage
from rooms.memory.uploads.readers.blocks import UnreadableFile
from rooms.memory.uploads.readers.formats import read_file
from rooms.memory.uploads.selectors import open_original, uploads_in

LARGEST_PART = 64 * 2**20
TAG = re.compile(r"<[^<>]*>")
# In a binary file, only stretches of printable bytes can be words.
PRINTABLE = re.compile(rb"[\t\n\r\x20-\x7e]{12,}")


def erase(erasure: Erasure) -> None:
    for upload in uploads_holding(erasure):
        if upload.original:
            erasure.text_ids.add(upload.checksum_id)
            erasure.files.add(upload.original.name)
            Upload.objects.filter(id=upload.id).update(original="", warnings=[])
        if upload.source_id == erasure.source_id:
            erasure.text_ids.add(upload.file_name_id)
            reading = Job.objects.filter(id__in=[upload.job_id])
            reading.filter(state__in=ACTIVE_STATES).update(state=Job.State.FAILED, lease=None)
            reading.update(label=ERASED_MARK, error="", payload={})
            Notification.objects.filter(engagement=erasure.engagement, url=upload.get_absolute_url()).delete()


def uploads_holding(erasure: Erasure) -> list[Upload]:
    uploads = uploads_in(erasure.engagement)
    if erasure.everything:
        return list(uploads)
    sources = {erasure.source_id}
    for chunk in chunks(erasure.assertion_ids):
        notes = Assertion.objects.filter(id__in=chunk)
        sources.update(notes.values_list("source", flat=True).distinct())
    return [upload for chunk in chunks(filter(None, sources)) for upload in uploads.filter(source__in=chunk)]


def left_elsewhere(source_id: UUID) -> QuerySet[AssertionVersion]:
    """What a file brought to another source before a person said that it is a separate file."""
    undone = UploadPassage.objects.filter(upload__source=source_id, change=Change.UNDONE).values("version")
    ended = AssertionVersion.objects.filter(id__in=undone).exclude(status__state__in=(State.HELD, State.COMMITTED))
    return ended.exclude(assertion__source=source_id).exclude(text__salt="")


def find_copies(sought: Sought) -> Iterator[Copy]:
    if sought.source_id:
        for text_id, note_id in left_elsewhere(sought.source_id).values_list("text", "assertion"):
            yield Copy((Text, text_id), partial(_remove_version, text_id, note_id))
    yield from _originals_with_secrets(sought)


def _remove_version(text_id: UUID, note_id: UUID, erasure: Erasure) -> None:
    erasure.text_ids.add(text_id)
    erasure.reworded_ids.add(note_id)
    VersionStatus.objects.filter(version__text=text_id).update(heading=None)
    unerased = AssertionVersion.objects.filter(assertion=note_id).exclude(text__salt="")
    if erasure.text_ids.issuperset(unerased.values_list("text", flat=True)):
        Assertion.objects.filter(id=note_id).update(heading=[], locator="")


def _originals_with_secrets(sought: Sought) -> Iterator[Copy]:
    """A secret may be in a part of a file that never became a note, such as a comment or a hidden sheet."""
    if not sought.secrets or sought.everything:
        return
    for upload in list(uploads_in(sought.engagement).exclude(original="")):
        if upload.source_id != sought.source_id and any(map(sought.has_secret, _texts_of(upload))):
            words = f"{upload.name}, version {upload.number}"
            yield Copy((Upload, upload.id), partial(_remove_original, upload.id), "An original file", words)


def _remove_original(upload_id: UUID, erasure: Erasure) -> None:
    upload = Upload.objects.get(id=upload_id)
    erasure.text_ids.add(upload.checksum_id)
    erasure.files.add(upload.original.name or "")
    Upload.objects.filter(id=upload_id).update(original="")


def _texts_of(upload: Upload) -> Iterator[str]:
    """Its notes come first, because they say what a PDF or an attachment holds without reading it again."""
    notes = AssertionVersion.objects.filter(id__in=upload.passages.values("version"))
    for text, heading in notes.values_list("text__body", "assertion__heading").iterator(chunk_size=2_000):
        yield "\n".join([*heading, text])
    try:
        with open_original(upload) as file:
            data = file.read()
    except NotFound:
        return
    if is_zipfile(io.BytesIO(data)):
        with suppress(BadZipFile, zlib.error, RuntimeError, EOFError), ZipFile(io.BytesIO(data)) as packed:
            for part in packed.infolist():
                with packed.open(part) as inner:
                    text = _as_text(inner.read(LARGEST_PART))
                # Word splits a word between tags wherever it likes.
                yield from (text, html.unescape(TAG.sub("", text)))
    else:
        yield _as_text(data)
    if upload.read_at:
        return
    with suppress(UnreadableFile):
        passages = read_file(name=upload.name, data=data).passages
        yield "\n".join(words for passage in passages for words in (*passage.heading, passage.text))


def _as_text(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return b"\n".join(PRINTABLE.findall(data.replace(b"\0", b""))).decode()
