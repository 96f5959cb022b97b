from django.db import models
from django.utils import timezone

from loomworks.engagements.models import ProjectRow


class IdempotencyKey(ProjectRow):
    """Which notes a request made, so that sending it again makes no more."""

    exported = False

    actor_id = models.UUIDField()
    key = models.CharField(max_length=64, help_text="A keyed digest.")
    request = models.CharField(max_length=64, help_text="A keyed digest.")
    first_number = models.PositiveIntegerField()
    last_number = models.PositiveIntegerField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["engagement", "actor_id", "key"], name="one_use_per_key")]
