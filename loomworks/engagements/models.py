import uuid

from django.db import models
from django.utils import timezone

from loomworks.accounts.models import Person

PERSONAL_NAME = "Your space"


class Engagement(models.Model):
    class State(models.TextChoices):
        CANDIDATE = "candidate"
        ACTIVE = "active"
        ARCHIVED = "archived"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    number = models.PositiveIntegerField(null=True, unique=True, help_text="Local to this installation.")
    name = models.CharField(max_length=200)
    state = models.CharField(max_length=16, choices=State, default=State.ACTIVE)
    owner = models.OneToOneField(
        Person, null=True, on_delete=models.PROTECT, related_name="space", help_text="Set on a personal engagement."
    )
    position = models.PositiveBigIntegerField(default=0, help_text="Of the last event.")
    head_hash = models.CharField(max_length=64, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    last_event_at = models.DateTimeField(default=timezone.now)
    erased_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.address} {self.name}".strip()

    @property
    def is_personal(self) -> bool:
        return self.owner_id is not None

    @property
    def address(self) -> str:
        return f"E{self.number:04d}" if self.number else ""


class ProjectRow(models.Model):
    """A row that belongs to one project, and travels in its archive unless `exported` is false."""

    exported = True

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    engagement = models.ForeignKey(Engagement, on_delete=models.PROTECT, related_name="+")

    class Meta:
        abstract = True


class Designation(models.TextChoices):
    OPERATOR = "operator"
    CONTRIBUTOR = "contributor"
    DOMAIN_EXPERT = "domain_expert"


class Membership(ProjectRow):
    engagement = models.ForeignKey(Engagement, on_delete=models.PROTECT, related_name="memberships")
    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="memberships")
    designation = models.CharField(max_length=16, choices=Designation)
    started_at = models.DateTimeField(default=timezone.now)
    ended_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["engagement", "person"], condition=models.Q(ended_at=None), name="one_live_membership"
            )
        ]


class Counter(models.Model):
    """Hands out installation-wide numbers, such as project addresses."""

    name = models.CharField(max_length=32, primary_key=True)
    value = models.PositiveIntegerField(default=0)
