"""A project that an earlier release made gets the built-in types that have been added since."""

from django.db import transaction
from django.db.models import Count

from loomworks.engagements.models import Engagement
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.jobs.run import JobRun
from loomworks.record.models import Event
from rooms.shaping.actions.builtin import declare_default_types
from rooms.shaping.composing.builtin import BUILT_IN
from rooms.shaping.models import ShapeType

KIND = "add_built_in_types"


def add_built_in_types(run: JobRun) -> None:
    actor = run.actor
    with run.finishing():
        declare_default_types(engagement=run.engagement, actor=actor)


def queue_missing_types() -> None:
    tried = Job.objects.filter(kind=KIND, state__in=(*ACTIVE_STATES, Job.State.FAILED)).values("engagement")
    built_in = ShapeType.objects.filter(built_in=True, engagement__erased_at=None, engagement__arrival=None)
    in_use = built_in.exclude(engagement__state=Engagement.State.ARCHIVED).exclude(engagement__in=tried)
    for row in in_use.values("engagement").annotate(count=Count("id")).filter(count__lt=len(BUILT_IN)):
        causes = Event.objects.filter(engagement=row["engagement"], responsible__isnull=False)
        if cause := causes.order_by("position").last():
            with transaction.atomic():
                enqueue_upkeep(kind=KIND, cause=cause)
