import uuid

from django.db import models
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import ProjectRow
from loomworks.jobs.models import Job
from loomworks.record.models import Text
from rooms.memory.models import Assertion, AssertionVersion

FAILED = "failed"


class Method(models.TextChoices):
    KEYLESS = "keyless", "without a model"
    MODEL = "model", "by the model"


class Grouping(models.TextChoices):
    """How minutes are grouped. Other sources always keep their order."""

    SUBJECT = "subject", "by subject, across meetings"
    SOURCE = "source", "meeting by meeting"


class Manifestation(ProjectRow):
    """A snapshot. Until it has a number it is a preview, which is in no event and may be thrown away."""

    class State(models.TextChoices):
        PREVIEWING = "previewing"
        PREVIEW = "preview"
        DERIVING = "deriving"
        READY = "ready"

    number = models.PositiveIntegerField(null=True)
    state = models.CharField(max_length=16, choices=State)
    version = models.PositiveIntegerField(default=1, help_text="Counts a preview's rearrangements.")
    position = models.PositiveBigIntegerField(help_text="Where Memory stood.")
    previous = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+")
    afresh = models.BooleanField(default=False, help_text="Asked to ignore the previous arrangement.")
    arranged = models.BooleanField(default=False, help_text="It holds a person's arrangement.")
    grouping = models.CharField(max_length=16, choices=Grouping, blank=True, help_text="Empty if it has no minutes.")
    method = models.CharField(max_length=16, choices=Method, default=Method.KEYLESS)
    notice = models.TextField(blank=True)
    note_count = models.PositiveIntegerField(default=0)
    group_count = models.PositiveIntegerField(default=0)
    seal = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+", help_text="Digest of labels.")
    requested_by = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    job = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["engagement", "number"], name="one_snapshot_per_number")]

    def __str__(self) -> str:
        return self.address

    @property
    def address(self) -> str:
        return f"M{self.number}" if self.number else "Preview"

    @property
    def is_organised(self) -> bool:
        return self.state in (self.State.PREVIEW, self.State.READY)

    @property
    def status(self) -> str:
        """`state`, or "failed" while its job is."""
        return FAILED if not self.is_organised and self.job and self.job.state == Job.State.FAILED else self.state

    @property
    def error(self) -> str:
        return self.job.error if self.job and self.status == FAILED else ""


class ManifestationGroup(ProjectRow):
    manifestation = models.ForeignKey(Manifestation, on_delete=models.CASCADE, related_name="groups", db_index=False)
    key = models.UUIDField(default=uuid.uuid4, help_text="The same from one snapshot to the next.")
    place = models.PositiveIntegerField()
    label = models.CharField(max_length=200)
    parents = models.JSONField(default=list, blank=True, help_text="The headings above it.")
    rationale = models.TextField(blank=True)
    named_by_person = models.BooleanField(default=False)
    note_count = models.PositiveIntegerField(default=0)

    class Meta:
        indexes = [models.Index(fields=["manifestation", "place"], name="group_by_place")]

    def __str__(self) -> str:
        return self.label


class Placement(ProjectRow):
    """One note version, pinned at its place in a group."""

    manifestation = models.ForeignKey(
        Manifestation, on_delete=models.CASCADE, related_name="placements", db_index=False
    )
    group = models.ForeignKey(ManifestationGroup, on_delete=models.CASCADE, related_name="placements", db_index=False)
    place = models.PositiveIntegerField()
    assertion = models.ForeignKey(Assertion, on_delete=models.PROTECT, related_name="+")
    version = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="+", db_index=False)

    class Meta:
        indexes = [models.Index(fields=["group", "place"], name="placement_by_place")]
        constraints = [models.UniqueConstraint(fields=["manifestation", "assertion"], name="each_note_placed_once")]
