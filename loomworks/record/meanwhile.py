"""Words that were read before an erasure must not be stored after it."""

from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict
from loomworks.record.events import ERASURE_KINDS
from loomworks.record.log import lock_engagement
from loomworks.record.models import Event


class ErasedMeanwhile(Conflict):
    code = "erased_meanwhile"


def lock_unless_erased(engagement: Engagement, *, since: int) -> None:
    """Take the project's lock, in the transaction that stores. `since` is the project's position before the reading."""
    lock_engagement(engagement)
    kinds = [kind.name for kind in ERASURE_KINDS]
    erasures = Event.objects.filter(engagement=engagement, kind__in=kinds, position__gt=since)
    if engagement.position > since and erasures.exists():
        raise ErasedMeanwhile("Something was erased here meanwhile. Ask again.")
