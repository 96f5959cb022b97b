"""Reads of uploaded files. The caller has already been given `Access` to the engagement."""

from collections.abc import Iterable
from typing import IO
from uuid import UUID

from django.db.models import QuerySet

from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from rooms.memory.uploads.models import Upload, UploadPassage


def all_uploads() -> QuerySet[Upload]:
    related = ("source", "file_name", "job", "author_person", "author_agent")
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
    return upload.passages.select_related(*related).order_by("place", "version__status__display_number")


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
