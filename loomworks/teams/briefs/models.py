from django.db import models

from loomworks.accounts.models import Person
from loomworks.engagements.models import ProjectRow
from loomworks.jobs.models import Job
from loomworks.record.models import ImmutableRow, Text
from loomworks.teams.briefs.parts import PARTS


class SeedVersion(ImmutableRow):
    """One version of a project's brief. A part that did not change shares its text with the version before."""

    number = models.PositiveIntegerField()
    purpose = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    audience = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    voice = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    constraints = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    success = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    author = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["engagement", "number"], name="one_seed_per_number")]

    def __str__(self) -> str:
        return f"Version {self.number}"

    @property
    def texts(self) -> dict[str, Text]:
        return {name: text for name in PARTS if (text := getattr(self, name))}

    @property
    def parts(self) -> dict[str, str]:
        return dict.fromkeys(PARTS, "") | {name: text.body for name, text in self.texts.items()}


class Induction(ProjectRow):
    """An agent's review of one version."""

    seed = models.OneToOneField(SeedVersion, on_delete=models.PROTECT, related_name="induction")
    job = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")
    finished = models.BooleanField(default=False)
    model = models.CharField(max_length=200, blank=True, help_text="Empty when only the rules were used.")
    fallback = models.TextField(blank=True, help_text="Why the model was not used, though there is a key.")


class Finding(ProjectRow):
    """Something missing or unclear. It stands, through later versions, until its part of the brief changes."""

    class Kind(models.TextChoices):
        MISSING = "missing"
        UNCLEAR = "unclear"

    class State(models.TextChoices):
        OPEN = "open"
        ADDRESSED = "addressed"
        WAIVED = "waived"

    seed = models.ForeignKey(SeedVersion, on_delete=models.PROTECT, related_name="findings")
    part = models.CharField(max_length=16, choices=[(part.name, part.label) for part in PARTS.values()])
    kind = models.CharField(max_length=16, choices=Kind)
    message = models.ForeignKey(Text, on_delete=models.PROTECT, related_name="+")
    state = models.CharField(max_length=16, choices=State, default=State.OPEN)
    is_current = models.BooleanField(default=True)
    settled_by = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+")
    rationale = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["engagement", "part"], condition=models.Q(is_current=True), name="one_finding_per_part"
            )
        ]

    def __str__(self) -> str:
        return f"{self.part}: {self.kind}"
