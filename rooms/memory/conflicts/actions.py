from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.record.access import Right, writing
from loomworks.record.models import Event
from rooms.memory.conflicts.selectors import JOB_KIND, progress_of
from rooms.memory.selectors import held_versions


def request_check(*, engagement: Engagement, actor: ActorRef) -> None:
    """Queue the check for held notes that it has not reached."""
    with writing(engagement=engagement, actor=actor, right=Right.ADD):
        unchecked = held_versions(engagement).filter(position__gt=progress_of(engagement).held_position).last()
        if unchecked:
            enqueue_upkeep(kind=JOB_KIND, cause=Event.objects.get(engagement=engagement, position=unchecked.position))
