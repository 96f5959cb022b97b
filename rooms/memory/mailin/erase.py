from loomworks.record.erasure import Erasure, chunks
from loomworks.record.models import ERASED_MARK
from rooms.memory.mailin.models import Delivery
from rooms.memory.uploads.erase import uploads_holding


def erase(erasure: Erasure) -> None:
    """A message's subject heads its notes, and its reasons name its files."""
    if erasure.assertion_ids or erasure.source_id:
        drops = {upload.drop_id for upload in uploads_holding(erasure) if upload.drop_id}
        deliveries = Delivery.objects.filter(engagement=erasure.engagement)
        for chunk in chunks(drops):
            deliveries.filter(drop__in=chunk).update(subject=ERASED_MARK, reason="")
