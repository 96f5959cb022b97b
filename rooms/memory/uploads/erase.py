from django.db.models import Q

from loomworks.record.erasure import Erasure
from rooms.memory.models import Assertion
from rooms.memory.uploads.models import Upload


def erase(erasure: Erasure) -> None:
    """An original cannot be edited, so erasing one of a file's notes removes the original of each of its versions."""
    uploads = Upload.objects.filter(engagement=erasure.engagement)
    if not erasure.everything:
        sources = Assertion.objects.filter(id__in=erasure.assertion_ids).values("source")
        uploads = uploads.filter(Q(source__in=sources) | Q(source=erasure.source_id))
    for upload in uploads.select_related("file_name"):
        erasure.text_ids.add(upload.checksum_id)
        if upload.source_id == erasure.source_id or erasure.appears_in(upload.name):
            erasure.text_ids.add(upload.file_name_id)
        if upload.original.name:
            erasure.files.add(upload.original.name)
    uploads.update(original="", warnings=[])
