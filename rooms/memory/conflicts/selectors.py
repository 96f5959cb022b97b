from collections.abc import Iterable
from typing import Literal
from uuid import UUID

from django.db.models import QuerySet

from loomworks.engagements.models import Engagement
from loomworks.inference.comparison import model_is_here
from loomworks.jobs.models import ACTIVE_STATES, Job
from rooms.memory.conflicts.models import CheckProgress, Flag
from rooms.memory.models import AssertionVersion, State

JOB_KIND = "check_conflicts"
CheckState = Literal["done", "pending", "partial", "unchecked"]


def live_flags() -> QuerySet[Flag]:
    """Of held notes. The other note is saved, or is a held one from earlier in the same file."""
    found = Flag.objects.filter(held__status__state=State.HELD, saved__status__state__in=(State.COMMITTED, State.HELD))
    ordered = found.order_by("held__status__display_number", "kind", "saved__status__display_number")
    return ordered.select_related("saved__text", "saved__status")


def progress_of(engagement: Engagement) -> CheckProgress:
    return CheckProgress.objects.filter(engagement=engagement).first() or CheckProgress(engagement=engagement)


def check_states(versions: Iterable[AssertionVersion]) -> dict[UUID, CheckState]:
    """A version is "unchecked" when no job will come to it: the last one failed, or the project was imported.

    It is "partial" when only its words and figures were compared, and the model that does the rest is not here.
    """
    versions = list(versions)
    projects = {version.engagement_id for version in versions}
    # Jobs are read first, so that one which ends between the two reads is not taken for a failure.
    jobs = Job.objects.filter(engagement__in=projects, state__in=ACTIVE_STATES, kind=JOB_KIND)
    working = set(jobs.values_list("engagement_id", flat=True))
    progress = {each.engagement_id: each for each in CheckProgress.objects.filter(engagement__in=projects)}

    def state(version: AssertionVersion) -> CheckState:
        reached = progress.get(version.engagement_id) or CheckProgress()
        if version.state != State.HELD:
            return "done"
        if version.position > reached.held_position:
            return "pending" if version.engagement_id in working else "unchecked"
        if reached.partial_after is not None and version.position > reached.partial_after:
            return "pending" if model_is_here() else "partial"
        return "done"

    return {version.id: state(version) for version in versions}
