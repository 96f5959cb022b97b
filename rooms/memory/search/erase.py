from loomworks.record.erasure import Erasure
from rooms.memory.models import VersionStatus
from rooms.memory.search.actions import retire_indexes
from rooms.memory.search.models import NoteTokens, NoteVector


def erase(erasure: Erasure) -> None:
    """Vectors can give words away, so they go too."""
    erased = VersionStatus.objects.filter(assertion_id__in=erasure.assertion_ids, committed_position__isnull=False)
    for table in (NoteVector, NoteTokens):
        rows = table.objects.filter(engagement=erasure.engagement)
        (rows if erasure.everything else rows.filter(position__in=erased.values("committed_position"))).delete()
    retire_indexes(erasure.engagement)
