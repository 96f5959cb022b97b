"""Contradictions between two saved notes. Each stays in view until a person replaces one or keeps both."""

from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.db.models.functions import Greatest

from loomworks.engagements.models import Engagement
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.record.models import Event
from rooms.memory import events
from rooms.memory.conflicts.models import Flag
from rooms.memory.conflicts.selectors import JOB_KIND
from rooms.memory.models import AssertionVersion, State
from rooms.memory.selectors import all_versions


def open_contradictions() -> QuerySet[Flag]:
    kept = Event.objects.filter(
        engagement=OuterRef("engagement"),
        kind=events.KEPT_BOTH.name,
        subject_id=OuterRef("held__assertion_id"),
        position__gt=Greatest(
            OuterRef("held__status__committed_position"), OuterRef("saved__status__committed_position")
        ),
    )
    both_saved = {"held__status__state": State.COMMITTED, "saved__status__state": State.COMMITTED}
    found = Flag.objects.filter(~Exists(kept), kind=Flag.Kind.CONTRADICTION, **both_saved)
    return found.order_by("saved__status__display_number").select_related("saved__text", "saved__status")


def contradicting_versions(engagement: Engagement) -> QuerySet[AssertionVersion]:
    """The later note of each open contradiction, newest first."""
    flagged = open_contradictions().filter(engagement=engagement).values("held_id")
    return all_versions().filter(id__in=flagged).order_by("-status__display_number")


def is_checking(engagement_id: UUID) -> bool:
    return Job.objects.filter(engagement=engagement_id, state__in=ACTIVE_STATES, kind=JOB_KIND).exists()
