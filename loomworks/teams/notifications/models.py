from django.db import models
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import ProjectRow


class Notification(ProjectRow):
    exported = False

    class Kind(models.TextChoices):
        READY = "ready"
        FAILED = "failed"
        APPROVAL_NEEDED = "approval_needed"
        ATTENTION = "attention"

    person = models.ForeignKey(Person, on_delete=models.CASCADE, related_name="notifications")
    kind = models.CharField(max_length=16, choices=Kind)
    message = models.TextField()
    url = models.CharField(max_length=500, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    read_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [models.Index(fields=["person", "-created_at"], name="notification_by_person")]
