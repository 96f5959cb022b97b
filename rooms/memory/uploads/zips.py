"""Unpack an uploaded zip into one upload for each file, in the same drop."""

import posixpath
from itertools import islice

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from loomworks.errors import Invalid
from loomworks.jobs.run import JobRun
from rooms.memory.uploads import bundles
from rooms.memory.uploads.actions import keep, keeping, record
from rooms.memory.uploads.models import ZIP, Upload
from rooms.memory.uploads.readers.blocks import UnreadableFile

WARNINGS_KEPT = 50


def unpack_upload(run: JobRun, upload: Upload, data: bytes) -> None:
    """A file to a transaction, so that a retry carries on where this stopped."""
    actor, folder = run.actor, posixpath.dirname(upload.name)
    done, files, warnings = Upload.objects.filter(packed_in=upload).count(), 0, []
    for path, content in bundles.unpack(data):
        if isinstance(content, UnreadableFile):
            warnings.append(f"“{path}” was left out. {content}")
            continue
        if (files := files + 1) <= done:
            continue
        with keeping() as kept:
            columns = {"packed_in": upload, "shorter_facts": upload.shorter_facts}
            try:
                kept.append(keep(run.engagement, actor, ContentFile(content), f"{folder}/{path}", **columns))
            except Invalid as refusal:
                files -= 1
                warnings.append(f"“{path[: bundles.NAME_LIMIT]}” was left out. {refusal.detail}")
            # The zip's sender uploaded its files, and the reader only unpacked them.
            for each in kept:
                each.author_kind, each.author_agent = upload.author_kind, upload.author_agent
            with run.storing():
                record(kept, actor, upload.drop)
    if not files:
        raise UnreadableFile(" ".join(islice(warnings, 5)))
    if len(warnings) > WARNINGS_KEPT:
        warnings[WARNINGS_KEPT:] = [f"{len(warnings) - WARNINGS_KEPT:,} more files were left out."]
    with run.storing():
        upload.format, upload.warnings = ZIP, warnings
        upload.save(update_fields=["format", "warnings"])


def discard_zip(upload: Upload) -> None:
    """Each file now has its own original. Kept, the zip would outlast the erasure of any of them."""
    if upload.original.name:
        default_storage.delete(upload.original.name)
    Upload.objects.filter(id=upload.id).update(original="")
