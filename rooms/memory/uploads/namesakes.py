"""Settle whether an upload is a newer version of an earlier file of its name, or a separate one."""

from collections import Counter

from django.db.models import Max

from loomworks.accounts.actors import ActorRef
from loomworks.errors import NotFound
from loomworks.jobs.run import JobRun
from loomworks.record.log import append_event
from loomworks.record.models import Event
from loomworks.record.vocabulary import EventKind
from rooms.memory.uploads import events
from rooms.memory.uploads.actions import next_number, unused_source
from rooms.memory.uploads.matching.identity import resemblance
from rooms.memory.uploads.models import Filing, Grounds, Upload
from rooms.memory.uploads.readers.blocks import Passage, UnreadableFile
from rooms.memory.uploads.readers.formats import read_file
from rooms.memory.uploads.selectors import all_uploads, is_newest, namesakes, original_bytes, stored_passages

NAMESAKES_COMPARED = 12  # The latest. An exact copy of any of the others is still recognised.
FILED = ("source_id", "number", "filing", "grounds", "compared_with_id")


def settle_identity(run: JobRun, upload: Upload, passages: list[Passage]) -> None:
    actor = run.actor
    while upload.filing == Filing.PENDING:
        others = _earlier_files(upload)
        filing, grounds, other = _verdict(upload, passages, others)
        if filing == Filing.SEPARATE and upload.candidates is not None:  # It has a source of its own already.
            filing, grounds, other = Filing.FIRST, "", None
        with run.storing():
            if _earlier_files(upload) == others:  # Otherwise one was filed meanwhile, and must be compared too.
                waited_in = upload.source
                file_as(upload, actor, events.FILED, filing, grounds, other)
                if upload.candidates and not (waited_in.uploads.exists() or waited_in.assertions.exists()):
                    waited_in.delete()  # Its name would outlast the file's erasure.


def _earlier_files(upload: Upload) -> list[Upload]:
    """A candidate that another file has since carried on is no longer one."""
    if upload.candidates is None:
        return namesakes(upload)
    return [other for other in all_uploads().filter(id__in=upload.candidates) if is_newest(other)]


def file_as(
    upload: Upload, actor: ActorRef, kind: EventKind, filing: Filing, grounds: str, other: Upload | None
) -> Event:
    """Under the project's lock."""
    source = unused_source(upload) if filing == Filing.SEPARATE else other.source if other else upload.source
    if source == upload.source:  # Close the gap that separate files left, as they passed through.
        before = source.uploads.filter(number__lt=upload.number).aggregate(last=Max("number", default=0))
        upload.number = before["last"] + 1
    else:
        upload.source, upload.number = source, next_number(source)
    upload.filing, upload.grounds, upload.compared_with = filing, grounds, other
    upload.save(update_fields=FILED)
    data = {column: getattr(upload, column) for column in FILED}
    return append_event(engagement=upload.engagement, actor=actor, kind=kind, subject_id=upload.id, data=data)


def _verdict(upload: Upload, passages: list[Passage], others: list[Upload]) -> tuple[Filing, str, Upload | None]:
    copies = Upload.objects.filter(id__in=[each.id for each in others], checksum__body=upload.checksum.body)
    if copy := copies.order_by("created_at").last():
        return Filing.VERSION, Grounds.CONTENT, copy
    files = {other: read for other in others[:NAMESAKES_COMPARED] if (read := _passages(other)) is not None}
    if not files:
        return Filing.FIRST, "", None
    uses = Counter(text for file in files.values() for text in {passage.text for passage in file})
    template = {text for text, used in uses.items() if used > 1}
    found = {other: resemblance(file, passages, template=template) for other, file in files.items()}
    nearest = max(found, key=lambda other: (found[other].is_version, found[other].share))
    if found[nearest].is_version:
        return Filing.VERSION, Grounds.CONTENT, nearest
    return Filing.SEPARATE, Grounds.DATELINE if found[nearest].other_occasion else Grounds.CONTENT, nearest


def _passages(other: Upload) -> list[Passage] | None:
    """None for a file that has no notes and will have none. One whose job has not finished is read here."""
    if other.read_at and other.counts:
        return stored_passages(other)
    try:
        return read_file(name=other.name, data=original_bytes(other)).passages
    except (UnreadableFile, NotFound):
        return stored_passages(other) or ([] if other.source.assertions.exists() else None)
