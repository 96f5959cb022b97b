from django.db import models
from django.db.models import Q
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import ProjectRow
from loomworks.jobs.models import Job
from loomworks.record.models import Text
from rooms.manifestation.models import FAILED, Manifestation, Method
from rooms.memory.models import Assertion, AssertionVersion

ABOUT_LIMIT = 200
STATUS_LABELS = {
    "producing": "drafting",
    "pending_confirmation": "waiting for you",
    "confirmed": "confirmed",
    "retired": "retired",
    FAILED: "failed",
}


class Omission(models.TextChoices):
    """Why a note that a draft could have used is not in it."""

    LENGTH = "length", "Left out for length"
    UNDATED = "undated", "Its day is not known"
    PERIOD = "period", "On this subject, but outside the period"


class ShapeType(ProjectRow):
    """A kind of document: its reader, what it selects, and its sections."""

    key = models.SlugField(max_length=64, db_index=False)
    place = models.PositiveIntegerField(default=0)
    built_in = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)
    name = models.CharField(max_length=100)
    description = models.CharField(max_length=300, blank=True)
    reader = models.CharField(max_length=200, blank=True)
    outside_reader = models.BooleanField(default=False, help_text="Internal notes are left out.")
    selection = models.JSONField(default=dict, blank=True)
    sections = models.JSONField(default=list, blank=True)

    DEFINITION = ("name", "description", "reader", "outside_reader", "selection", "sections")
    SPARE_KEY = "built-in-"  # Before a built-in type's key, where a declared type had that key first.

    class Meta:
        constraints = [models.UniqueConstraint(fields=["engagement", "key"], name="one_shape_type_per_key")]

    def __str__(self) -> str:
        return self.name

    @property
    def built_in_key(self) -> str:
        return self.key.removeprefix(self.SPARE_KEY) if self.built_in else ""


class Shaping(ProjectRow):
    """A recipe for one type. Each version of it is kept by an event."""

    class Length(models.TextChoices):
        SHORT = "short"
        USUAL = "usual"
        LONG = "long"

    shape_type = models.ForeignKey(ShapeType, on_delete=models.PROTECT, related_name="shapings")
    is_default = models.BooleanField(default=False, help_text="Used when a draft is asked for by type alone.")
    hidden = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)
    name = models.CharField(max_length=100)
    title = models.CharField(max_length=200, blank=True)
    instructions = models.TextField(blank=True, help_text="For the model.")
    length = models.CharField(max_length=8, choices=Length, default=Length.USUAL)
    outside_reader = models.BooleanField(
        default=False, help_text="Leaves internal notes out even if its type does not."
    )
    selection = models.JSONField(default=dict, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    DEFINITION = ("name", "title", "instructions", "length", "outside_reader", "selection")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["shape_type"], condition=Q(is_default=True), name="one_default_shaping")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def for_outside_reader(self) -> bool:
        return self.outside_reader or self.shape_type.outside_reader


class Shape(ProjectRow):
    """A draft, which is a specification once confirmed."""

    class State(models.TextChoices):
        PRODUCING = "producing"
        PENDING = "pending_confirmation"
        CONFIRMED = "confirmed"
        RETIRED = "retired"

    number = models.PositiveIntegerField()
    state = models.CharField(max_length=24, choices=State, default=State.PRODUCING)
    version = models.PositiveIntegerField(default=1, help_text="Rises with each edit; a decision names the one it saw.")
    title = models.CharField(max_length=300)
    titled_by = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+")
    shape_type = models.ForeignKey(ShapeType, on_delete=models.PROTECT, related_name="shapes")
    shaping = models.ForeignKey(Shaping, on_delete=models.PROTECT, related_name="shapes")
    shaping_version = models.PositiveIntegerField()
    manifestation = models.ForeignKey(Manifestation, on_delete=models.PROTECT, related_name="shapes")
    outside_reader = models.BooleanField(default=False)
    follows = models.ForeignKey(
        "self", null=True, on_delete=models.PROTECT, related_name="+", help_text="The draft whose edits it carries."
    )
    is_revision = models.BooleanField(default=False)
    feedback = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    about = models.CharField(max_length=ABOUT_LIMIT, blank=True, help_text="Its subject. Empty for the whole project.")
    since = models.DateField(null=True, blank=True, help_text="The first day of its period.")
    until = models.DateField(null=True, blank=True, help_text="The last day of its period.")
    since_position = models.PositiveBigIntegerField(default=0)
    since_chosen = models.BooleanField(default=False)
    method = models.CharField(max_length=16, choices=Method, default=Method.KEYLESS)
    notice = models.TextField(blank=True)
    note_count = models.PositiveIntegerField(default=0)
    block_count = models.PositiveIntegerField(default=0, help_text="Removed ones included.")
    gap_count = models.PositiveIntegerField(default=0)
    internal_left_out = models.PositiveIntegerField(default=0)
    passed_over = models.JSONField(
        default=dict, blank=True, help_text="For each `Omission`, the numbers of the notes left out, likeliest first."
    )
    set_aside = models.JSONField(
        default=list, blank=True, help_text="Edits that could not be carried: an earlier block's id, and a key here."
    )
    seal = models.ForeignKey(
        Text, null=True, on_delete=models.PROTECT, related_name="+", help_text="Digest of content."
    )
    requested_by = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    job = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    confirmed_by = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+")
    confirmed_at = models.DateTimeField(null=True, blank=True)
    rationale = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    retired_by = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+")
    retired_at = models.DateTimeField(null=True, blank=True)
    retirement_reason = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")

    class Meta:
        indexes = [models.Index(fields=["engagement", "state"], name="shape_by_state")]
        constraints = [
            models.UniqueConstraint(fields=["engagement", "number"], name="one_shape_per_number"),
            models.CheckConstraint(
                condition=~Q(state="confirmed") | Q(confirmed_by__isnull=False), name="shape_confirmed_by_a_person"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.address} {self.title}"

    @property
    def address(self) -> str:
        return f"D{self.number}"

    @property
    def for_outside_reader(self) -> bool:
        """It was when it was drafted, or its type or shaping has been changed to be since."""
        return self.outside_reader or self.shaping.outside_reader or self.shape_type.outside_reader

    @property
    def is_pending(self) -> bool:
        return self.state == self.State.PENDING

    @property
    def is_drafted(self) -> bool:
        return self.seal_id is not None

    @property
    def status(self) -> str:
        """`state`, or "failed" while its job is."""
        failed = self.state == self.State.PRODUCING and self.job and self.job.state == Job.State.FAILED
        return FAILED if failed else self.state

    @property
    def status_label(self) -> str:
        return STATUS_LABELS[self.status]

    @property
    def error(self) -> str:
        return self.job.error if self.job and self.status == FAILED else ""


class Block(ProjectRow):
    """Plain text, free of any file format. A table is a run of rows with the same columns."""

    class Kind(models.TextChoices):
        HEADING = "heading"
        PARAGRAPH = "paragraph"
        ITEM = "item", "list item"
        ROW = "row", "table row"
        CODE = "code"
        QUOTE = "quote", "quotation"
        GAP = "gap"

    class Origin(models.TextChoices):
        NOTES = "notes"
        MODEL = "model"
        SYSTEM = "system"
        PERSON = "person"

    shape = models.ForeignKey(Shape, on_delete=models.PROTECT, related_name="blocks", db_index=False)
    place = models.PositiveIntegerField()
    key = models.CharField(max_length=40, help_text="The same from one draft to the next.")
    kind = models.CharField(max_length=16, choices=Kind)
    text = models.TextField()
    level = models.PositiveSmallIntegerField(default=0, help_text="A heading's, from 1, or an item's depth, from 0.")
    ordered = models.BooleanField(default=False)
    columns = models.JSONField(default=list, blank=True)
    cells = models.JSONField(default=list, blank=True)
    composed = models.JSONField(default=list, blank=True, help_text="What it said before a person rewrote it.")
    origin = models.CharField(max_length=16, choices=Origin)
    author = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    moved = models.BooleanField(default=False)
    removed = models.BooleanField(
        default=False, help_text="Kept, so that it can be restored, and stays out of redrafts."
    )

    class Meta:
        indexes = [models.Index(fields=["shape", "place"], name="block_by_place")]

    def __str__(self) -> str:
        return self.text[:80]

    @property
    def named_cells(self) -> list[tuple[str, str]]:
        return list(zip(self.columns, self.cells, strict=True))


class Citation(ProjectRow):
    """A block rests on this version of a note."""

    shape = models.ForeignKey(Shape, on_delete=models.PROTECT, related_name="citations", db_index=False)
    block = models.ForeignKey(Block, on_delete=models.CASCADE, related_name="citations")
    assertion = models.ForeignKey(Assertion, on_delete=models.PROTECT, related_name="+")
    version = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="+")
    display_number = models.PositiveIntegerField()

    class Meta:
        indexes = [
            models.Index(fields=["shape", "version"], name="citation_by_version"),
            models.Index(fields=["shape", "assertion"], name="citation_by_note"),
        ]
