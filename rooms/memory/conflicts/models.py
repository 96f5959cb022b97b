from django.db import models

from loomworks.engagements.models import Engagement, ProjectRow
from loomworks.record.visibility import Visible
from rooms.memory.models import AssertionVersion


class Flag(ProjectRow):
    """A suggestion, never a decision. `held` is the new note; `saved` stands, or came earlier in its file."""

    exported = False

    class Kind(models.TextChoices):
        CONTRADICTION = "contradiction"
        DUPLICATE = "duplicate"

    class Difference(models.TextChoices):
        NUMBER = "number", "another number"
        DATE = "date", "another date or time"
        NAME = "name", "another name"
        POLARITY = "polarity", "yes against no"
        DETAIL = "detail", "another detail"

    held = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="flags", db_index=False)
    saved = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="+")
    kind = models.CharField(max_length=16, choices=Kind)
    difference = models.CharField(max_length=16, choices=Difference, blank=True)
    by_model = models.BooleanField(default=False)

    owner_lookups = ("held__status__private_to", "saved__status__private_to")
    objects = Visible["Flag"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["held", "saved"], name="one_flag_per_pair")]


class CheckProgress(ProjectRow):
    """How far into the record the check has come."""

    exported = False

    engagement = models.OneToOneField(Engagement, on_delete=models.PROTECT, related_name="+")
    held_position = models.PositiveBigIntegerField(default=0)
    saved_position = models.PositiveBigIntegerField(default=0)
    partial_after = models.PositiveBigIntegerField(null=True, help_text="Later notes were compared without the model.")

    class Meta:
        verbose_name_plural = "check progress"
