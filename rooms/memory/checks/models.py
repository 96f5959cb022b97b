from datetime import datetime, timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from loomworks.engagements.models import ProjectRow

LIFE = timedelta(days=1)


def expiry() -> datetime:
    return timezone.now() + LIFE


class TextCheck(ProjectRow):
    """A text that is too long to check at once. It is its asker's own, is no part of the record, and soon expires."""

    exported = False

    class State(models.TextChoices):
        CHECKING = "checking"
        WAITING = "waiting", "waiting for the model"
        DONE = "done"
        FAILED = "failed"

    asker_id = models.UUIDField(help_text="A person or an agent. Nobody else can read the check.")
    person = models.ForeignKey("accounts.Person", on_delete=models.CASCADE, related_name="+")
    name = models.CharField(max_length=255, blank=True, help_text="Of the file, if it came as one.")
    file = models.BinaryField(null=True, help_text="Kept only until it has been read.")
    sentences = models.JSONField(default=list)
    note_ids = models.JSONField(null=True, help_text="The only notes to use, if the asker named some.")
    findings = models.JSONField(default=list, help_text="One for each sentence so far. They hold no note's text.")
    remarks = models.JSONField(default=list, help_text="What the file's reader left out.")
    state = models.CharField(max_length=16, choices=State, default=State.CHECKING)
    error = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(default=expiry, db_index=True)

    def __str__(self) -> str:
        return f"Check {self.id}"

    def get_absolute_url(self) -> str:
        return reverse("checks:detail", args=[self.engagement_id, self.id])


UNDER_WAY = (TextCheck.State.CHECKING, TextCheck.State.WAITING)
