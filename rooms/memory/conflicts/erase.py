from django.db.models import Q

from loomworks.record.erasure import Erasure
from rooms.memory.conflicts.models import Flag


def erase(erasure: Erasure) -> None:
    """A flag holds no text, but "repeats #12" would tell what #12 said."""
    flags = Flag.objects.filter(engagement=erasure.engagement)
    if not erasure.everything:
        flags = flags.filter(
            Q(held__assertion__in=erasure.assertion_ids) | Q(saved__assertion__in=erasure.assertion_ids)
        )
    flags.delete()
