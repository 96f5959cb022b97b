from uuid import UUID

from django.db.models import QuerySet

from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.jobs.models import Job


def visible_jobs() -> QuerySet[Job]:
    """Work that a person asked for, newest first. Narrow it to the projects that they may read."""
    return Job.objects.exclude(label="").order_by("-created_at")


def get_job(*, engagement: Engagement, job_id: UUID) -> Job:
    job = visible_jobs().filter(engagement=engagement, id=job_id).first()
    if job is None:
        raise NotFound("There is no such job in this project.")
    return job
