from django.db import models
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import ProjectRow
from loomworks.record.models import AgentIdentity, Event


class Job(ProjectRow):
    """The truth about a piece of background work. Celery only carries its id."""

    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=64)
    label = models.CharField(max_length=300, blank=True, help_text="Empty for upkeep, which no page shows.")
    url = models.CharField(max_length=500, blank=True, help_text="The page on which the result appears.")
    subject_id = models.UUIDField(null=True, db_index=True)
    payload = models.JSONField(default=dict, blank=True)
    responsible = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    authorised_by = models.ForeignKey(Event, on_delete=models.PROTECT, related_name="+")
    agent = models.ForeignKey(AgentIdentity, null=True, on_delete=models.PROTECT, related_name="+")
    state = models.CharField(max_length=16, choices=State, default=State.QUEUED)
    error = models.TextField(blank=True)
    attempts = models.PositiveIntegerField(default=0)
    lease = models.UUIDField(null=True)
    lease_expires_at = models.DateTimeField(null=True)
    progress_done = models.PositiveIntegerField(default=0)
    progress_total = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    sent_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["state", "sent_at"], name="job_by_state"),
            models.Index(fields=["engagement", "state", "kind"], name="job_by_project"),
        ]

    def __str__(self) -> str:
        return self.label or self.kind

    @property
    def is_active(self) -> bool:
        return self.state in ACTIVE_STATES

    @property
    def is_upkeep(self) -> bool:
        return not self.label


ACTIVE_STATES = (Job.State.QUEUED, Job.State.RUNNING)


class WorkerHeartbeat(models.Model):
    """When a worker last said that it was alive, for the status page."""

    name = models.CharField(max_length=300, primary_key=True)
    seen_at = models.DateTimeField()
