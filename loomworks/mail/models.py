import uuid

from django.db import models
from django.utils import timezone


class Letter(models.Model):
    """A message to be sent. It holds no text and no link: its kind's composer writes those at the time of sending."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SENT = "sent"
        NEEDLESS = "needless", "Nothing to say"
        FAILED = "failed"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    kind = models.CharField(max_length=32)
    subject_id = models.UUIDField(null=True, db_index=True)
    payload = models.JSONField(default=dict, blank=True, help_text="Emptied once the letter is finished with.")
    key = models.CharField(max_length=200, unique=True, help_text="Of letters with one key, one is sent.")
    site = models.CharField(max_length=300, blank=True, help_text="Where its links lead, without LOOMWORKS_URL.")
    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    error = models.TextField(blank=True)
    attempts = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now, help_text="The next attempt, or the end of this one's lease.")
    announced_at = models.DateTimeField(default=timezone.now, help_text="When the workers were last told of it.")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "due_at"], name="letter_by_state")]

    def __str__(self) -> str:
        return self.kind
