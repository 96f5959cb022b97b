from django.db import models
from django.db.models import Q
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement, ProjectRow
from loomworks.jobs.models import Job
from loomworks.record.models import AgentIdentity, Authored, Text
from rooms.rendering.materializers.formats import FORMATS
from rooms.shaping.models import Shape, ShapeType


class Specialist(models.TextChoices):
    TYPESETTER = "typesetter", "With citations"
    READERS_COPY = "readers_copy", "Reader’s copy"
    EVIDENCE_COPY = "evidence_copy", "Evidence copy"


class Letterhead(ProjectRow):
    """The team's name and logo, for the title block."""

    engagement = models.OneToOneField(Engagement, on_delete=models.PROTECT, related_name="+")
    team_name = models.CharField(max_length=120, blank=True)
    logo = models.FileField(max_length=255, blank=True)

    def __str__(self) -> str:
        return self.team_name


class RenderType(ProjectRow):
    """What confirming a shape of one type produces."""

    shape_type = models.ForeignKey(ShapeType, on_delete=models.PROTECT, related_name="render_types")
    name = models.CharField(max_length=200)
    formats = models.JSONField()
    reviewed = models.BooleanField(default=False, help_text="Whether a review follows production.")
    review_instructions = models.TextField(blank=True)
    active = models.BooleanField(default=True, help_text="Whether confirming produces it.")
    specialist = models.CharField(max_length=32, choices=Specialist)
    agent = models.ForeignKey(AgentIdentity, on_delete=models.PROTECT, related_name="+", help_text="One per binding.")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name

    @classmethod
    def usual(cls, shape_type: ShapeType) -> "RenderType":
        """Unsaved: every format, with citations and no review."""
        terms = {"name": shape_type.name, "formats": list(FORMATS), "specialist": Specialist.TYPESETTER}
        return cls(engagement_id=shape_type.engagement_id, shape_type=shape_type, **terms)


class Render(ProjectRow, Authored):
    """Its author is whoever asked for it. It keeps its type's terms as they stood then."""

    class State(models.TextChoices):
        PRODUCING = "producing"
        PRODUCED = "produced"
        RETIRED = "retired"

    number = models.PositiveIntegerField()
    shape = models.ForeignKey(Shape, on_delete=models.PROTECT, related_name="renders")
    render_type = models.ForeignKey(
        RenderType, null=True, on_delete=models.PROTECT, related_name="renders", help_text="Empty when ad hoc."
    )
    specialist = models.CharField(max_length=32, choices=Specialist)
    formats = models.JSONField()
    reviewed = models.BooleanField(default=False)
    state = models.CharField(max_length=16, choices=State, default=State.PRODUCING)
    job = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")
    missing_characters = models.TextField(blank=True, help_text="Those that the PDF had no font for.")
    marks_position = models.PositiveBigIntegerField(
        default=0, help_text="The files heed the internal marks made up to here. At 0 they heed none."
    )
    internal_notes = models.PositiveIntegerField(
        default=0, help_text="How many the files hold, and say that they hold."
    )
    internal_left_out = models.PositiveIntegerField(default=0, help_text="How many a reader's copy left out.")
    seen_version = models.PositiveIntegerField(default=0)
    erased = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    produced_at = models.DateTimeField(null=True)
    retired_at = models.DateTimeField(null=True)
    retired_by = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    retired_reason = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)

    MARK_COLUMNS = ("marks_position", "internal_notes", "internal_left_out")

    # Worked out on read, by `selectors.renders`.
    changed_notes: int  # Corrected, withdrawn or marked internal.
    now_internal: int
    is_newest: bool

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["engagement", "number"], name="one_render_per_number"),
            models.UniqueConstraint(
                fields=["shape", "render_type"],
                condition=~Q(state="retired") & Q(erased=False),
                name="one_live_render_per_type",
            ),
        ]

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        return f"A{self.number}"

    @property
    def title(self) -> str:
        return self.shape.title

    @property
    def status(self) -> str:
        """The state, except that one whose job gave up is `failed`."""
        gave_up = self.state == self.State.PRODUCING and self.job is not None and self.job.state == Job.State.FAILED
        return "failed" if gave_up else self.state

    @property
    def error(self) -> str:
        return self.job.error if self.job and self.status == "failed" else ""

    @property
    def has_files(self) -> bool:
        return self.produced_at is not None and not self.erased

    @property
    def is_live(self) -> bool:
        return self.state == self.State.PRODUCED and not self.erased

    @property
    def out_of_date(self) -> bool:
        return self.has_files and self.changed_notes > 0

    @property
    def is_internal(self) -> bool:
        return self.has_files and bool(self.internal_notes or self.now_internal)

    @property
    def exposes_internal(self) -> bool:
        """It was made to be sent out, and holds a note that must no longer be."""
        for_outside = self.shape.outside_reader or self.specialist == Specialist.READERS_COPY
        return self.has_files and for_outside and self.now_internal > 0

    @property
    def raises_alert(self) -> bool:
        return self.is_live and self.out_of_date and self.is_newest and self.seen_version != self.version

    @property
    def version(self) -> int:
        """Moves with each note that changes beneath it, so that "seen" covers only what the person saw."""
        return 1 + self.changed_notes


class RenderFile(ProjectRow):
    render = models.ForeignKey(Render, on_delete=models.PROTECT, related_name="files", db_index=False)
    format = models.CharField(max_length=8)
    file = models.FileField(max_length=255)
    size = models.PositiveBigIntegerField()
    sha256 = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["render", "format"], name="one_file_per_format")]


class Composition(ProjectRow):
    """The review that follows a render's production. With findings, it waits for a person."""

    class State(models.TextChoices):
        REVIEWING = "reviewing"
        PASSED = "passed"
        WAITING = "waiting"
        ACCEPTED = "accepted"
        SENT_BACK = "sent_back"

    # Findings never change, so there is only one version for a person to have seen.
    version = 1

    render = models.OneToOneField(Render, on_delete=models.PROTECT, related_name="composition")
    state = models.CharField(max_length=16, choices=State, default=State.REVIEWING)
    job = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")
    findings = models.JSONField(default=list, blank=True)
    model = models.CharField(max_length=100, blank=True, help_text="Set when a model took part.")
    created_at = models.DateTimeField(default=timezone.now)
    decided_at = models.DateTimeField(null=True)
    decided_by = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    rationale = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    revision = models.ForeignKey(Shape, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)

    class Meta:
        indexes = [models.Index(fields=["engagement", "state"], name="composition_by_state")]


class Share(ProjectRow):
    """A link by which somebody with no account reads an artifact."""

    render = models.ForeignKey(Render, on_delete=models.PROTECT, related_name="shares")
    copy = models.ForeignKey(
        Render, on_delete=models.PROTECT, related_name="+", help_text="The reader's copy it shows."
    )
    shared_by = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    position = models.PositiveBigIntegerField(help_text="Of the event that made it.")
    created_at = models.DateTimeField()
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True)


class ShareSecret(ProjectRow):
    """The address's hash, kept apart so that an exported project carries its history but opens no link."""

    exported = False

    share = models.OneToOneField(Share, on_delete=models.PROTECT, related_name="secret")
    digest = models.CharField(max_length=64, unique=True)
