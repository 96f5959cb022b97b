"""Reads of uploaded files. The caller has already been given `Access` to the engagement."""

from collections.abc import Iterable
from typing import IO
from uuid import UUID

from django.db.models import QuerySet

from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from rooms.memory.models import AssertionVersion, State
from rooms.memory.uploads.models import BROUGHT, IN_THE_FILE, ZIP, Change, Drop, Filing, Upload, UploadPassage
from rooms.memory.uploads.readers.blocks import Passage


def all_uploads() -> QuerySet[Upload]:
    related = ("source", "file_name", "job", "author_person", "author_agent", "drop", "compared_with__source")
    return Upload.objects.select_related(*related).order_by("-created_at", "-number", "id")


def uploads_in(engagement: Engagement) -> QuerySet[Upload]:
    return all_uploads().filter(engagement=engagement)


def get_upload(*, engagement: Engagement, upload_id: UUID) -> Upload:
    found = uploads_in(engagement).filter(id=upload_id).first()
    if found is None:
        raise NotFound("There is no such file in this project.")
    return found


def versions_of(upload: Upload) -> QuerySet[Upload]:
    return all_uploads().filter(source=upload.source_id).order_by("-number")


def passages_of(upload: Upload) -> QuerySet[UploadPassage]:
    related = ("version__text", "version__status", "version__assertion", "drawn_from__text")
    rows = upload.passages.exclude(change=Change.UNDONE)
    return rows.select_related(*related).order_by("place", "version__status__display_number")


def as_passage(version: AssertionVersion) -> Passage:
    locator = version.assertion.locator
    return Passage(version.content, version.heading, locator, version.layout, version.normative_force)


def stored_passages(upload: Upload) -> list[Passage]:
    """The file as it was read."""
    return [as_passage(row.version) for row in passages_of(upload).filter(change__in=IN_THE_FILE).iterator()]


def dismissed_passages(upload: Upload) -> QuerySet[UploadPassage]:
    return upload.passages.filter(change__in=IN_THE_FILE, version__status__state=State.DISCARDED)


def filed_uploads() -> QuerySet[Upload]:
    """Those that are known to be a version of their source."""
    return all_uploads().exclude(filing=Filing.PENDING).exclude(unreadable=True).exclude(format=ZIP)


def is_newest(upload: Upload) -> bool:
    return not filed_uploads().filter(source=upload.source_id, number__gt=upload.number).exists()


def namesakes(upload: Upload) -> list[Upload]:
    """The newest version of each file that has come under this name, the latest first."""
    named = Upload.objects.filter(engagement=upload.engagement_id, file_name__body=upload.name).values("source")
    newest: dict[UUID, Upload] = {}
    for each in filed_uploads().filter(source__in=named).exclude(id=upload.id).order_by("number"):
        newest[each.source_id] = each
    return sorted(newest.values(), key=lambda each: each.created_at, reverse=True)


def saved_from(upload: Upload) -> int:
    """How many of the notes that this version added or changed have been saved."""
    return upload.passages.filter(change__in=BROUGHT, version__status__state=State.COMMITTED).count()


def left_to_withdraw(upload: Upload) -> int:
    """The saved notes whose passages this version no longer has."""
    standing = {"version__assertion__statuses__state": State.COMMITTED}
    return upload.passages.filter(change=Change.REMOVED, **standing).count() if Change.REMOVED in upload.counts else 0


def get_drop(*, engagement: Engagement, drop_id: UUID) -> Drop:
    found = Drop.objects.filter(engagement=engagement, id=drop_id).select_related("person").first()
    if found is None:
        raise NotFound("There is no such drop of files in this project.")
    return found


def uploads_of(drop: Drop) -> QuerySet[Upload]:
    return all_uploads().filter(drop=drop).order_by("created_at", "file_name__body", "id")


def facts_drawn_from(assertion_ids: Iterable[UUID]) -> set[UUID]:
    """The notes that restate these, and so must be erased with them."""
    facts = UploadPassage.objects.filter(drawn_from__assertion__in=list(assertion_ids))
    return set(facts.values_list("version__assertion_id", flat=True))


def open_original(upload: Upload) -> IO[bytes]:
    if not upload.original:
        raise NotFound("The original of this file was erased.", code="erased")
    try:
        return upload.original.storage.open(upload.original.name)
    except FileNotFoundError:
        raise NotFound("The original is missing from the file store.", code="missing_file") from None


def original_bytes(upload: Upload) -> bytes:
    with open_original(upload) as file:
        return file.read()
