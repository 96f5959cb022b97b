from django.db import models
from django.db.models import Q
from django.urls import reverse

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement, ProjectRow
from loomworks.record.models import Authored, ImmutableRow, Text
from rooms.memory.models import AssertionVersion


class Origin(models.TextChoices):
    CONFIRMATION = "confirmation", "confirming a draft"
    HAND = "hand", "by hand"
    DRIFT = "drift", "drift from the brief"


class Outcome(models.TextChoices):
    RESOLVED = "resolved", "Resolved"
    ACCEPTED = "accepted", "Accepted as it is"
    DISMISSED = "dismissed", "Dismissed"
    CONFIRMED = "confirmed", "Confirmed"  # Only by confirming a draft.


class Consideration(ProjectRow, Authored):
    """A recorded question for human judgment."""

    class State(models.TextChoices):
        OPEN = "open"
        CLOSED = "closed"

    number = models.PositiveIntegerField()
    origin = models.CharField(max_length=16, choices=Origin)
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    version = models.PositiveIntegerField(default=1, help_text="Moves with each comment, so none is closed unread.")
    question = models.ForeignKey(Text, on_delete=models.PROTECT, related_name="+")
    detail = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    constraint = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    note = models.ForeignKey(AssertionVersion, null=True, on_delete=models.PROTECT, related_name="+")
    shape_id = models.UUIDField(null=True, db_index=True, help_text="Not a foreign key: Shaping is a later room.")
    shape_url = models.CharField(max_length=500, blank=True)
    rests_on = models.JSONField(default=list, blank=True, help_text="Note versions under the draft's text.")
    summary = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    summary_version = models.PositiveIntegerField(default=0)
    summary_by_model = models.BooleanField(default=False)
    surfaced_to = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+")
    outcome = models.CharField(max_length=16, choices=Outcome, blank=True)
    rationale = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    closed_by = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+")
    closed_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField()

    class Meta:
        indexes = [models.Index(fields=["engagement", "state", "number"], name="consideration_by_state")]
        constraints = [
            models.UniqueConstraint(fields=["engagement", "number"], name="one_consideration_per_number"),
            models.CheckConstraint(
                condition=Q(state="open") | (Q(closed_by__isnull=False) & ~Q(outcome="")), name="closed_by_a_person"
            ),
        ]

    def __str__(self) -> str:
        return f"C{self.number}"

    def get_absolute_url(self) -> str:
        return reverse("considerations:detail", args=[self.engagement_id, self.id])

    @property
    def is_open(self) -> bool:
        return self.state == self.State.OPEN


class Comment(ImmutableRow, Authored):
    consideration = models.ForeignKey(Consideration, on_delete=models.PROTECT, related_name="comments")
    text = models.ForeignKey(Text, on_delete=models.PROTECT, related_name="+")
    position = models.PositiveBigIntegerField()
    created_at = models.DateTimeField()


class DriftWatch(ProjectRow):
    """How far the saved notes have been checked, and against which version of the brief."""

    exported = False

    engagement = models.OneToOneField(Engagement, on_delete=models.PROTECT, related_name="+")
    position = models.PositiveBigIntegerField(default=0)
    constraints_digest = models.CharField(max_length=64, blank=True)
    partial = models.BooleanField(default=False, help_text="Some notes were checked before the model was here.")

    class Meta:
        verbose_name_plural = "drift watches"


class WaitingBreach(ProjectRow):
    """A saved note that seems to break a constraint which already has its share of open questions."""

    exported = False

    note = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="+")
    constraint_place = models.PositiveIntegerField(help_text="Among the constraints of the watch's digest.")

    class Meta:
        verbose_name_plural = "waiting breaches"
        constraints = [models.UniqueConstraint(fields=["note", "constraint_place"], name="one_waiting_breach")]
