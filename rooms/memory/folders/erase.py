"""An erased file keeps the digest of its path, by which the next sync knows not to bring it back."""

from loomworks.record.erasure import Erasure, chunks
from rooms.memory.folders.models import SyncedFile
from rooms.memory.uploads.erase import uploads_holding


def erase(erasure: Erasure) -> None:
    files = SyncedFile.objects.filter(engagement=erasure.engagement)
    if erasure.everything:
        for file_id in files.values_list("id", flat=True):
            files.filter(id=file_id).update(digest=file_id.hex)
        return
    if erasure.source_id:
        files.filter(upload__source=erasure.source_id).update(path="")
    if files.filter(allowed=True).exists():
        for chunk in chunks(upload.id for upload in uploads_holding(erasure)):
            files.filter(upload__in=chunk).update(allowed=False)
