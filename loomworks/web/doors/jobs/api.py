from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.jobs.actions import retry_job
from loomworks.jobs.models import Job
from loomworks.jobs.selectors import get_job, visible_jobs
from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = (
            "id",
            "kind",
            "label",
            "state",
            "error",
            "subject_id",
            "progress_done",
            "progress_total",
            "created_at",
        )


class JobFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Job.State.choices, required=False)


@operation("GET", right=Right.READ, query=JobFilterSerializer, gives=JobSerializer, paged=True)
def list_jobs(call: Call) -> QuerySet[Job]:
    """List background work, newest first."""
    return visible_jobs().filter(engagement=call.engagement, **call.query)


@operation("GET", right=Right.READ, gives=JobSerializer)
def read_job(call: Call, job_id: UUID) -> Job:
    """Read a job's state and progress."""
    return get_job(engagement=call.engagement, job_id=job_id)


@operation("POST", right=Right.ADD, gives=JobSerializer, status=202)
def retry_failed_job(call: Call, job_id: UUID) -> Job:
    """Run a failed job again."""
    return retry_job(
        engagement=call.engagement, job=get_job(engagement=call.engagement, job_id=job_id), actor=call.actor
    )
