import hashlib
import json

from django.db import models
from django.db.models import Q
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement, ProjectRow
from loomworks.record.models import AgentIdentity, Authored, ImmutableRow, Text
from loomworks.record.visibility import Visible


class State(models.TextChoices):
    HELD = "held", "held"
    COMMITTED = "committed", "saved"
    DISCARDED = "discarded", "dismissed"
    RETRACTED = "retracted", "withdrawn"
    SUPERSEDED = "superseded", "corrected"  # It stood until a later version was committed.
    REPLACED = "replaced", "edited"  # It was held until a later version took its place.
    LAPSED = "lapsed", "taken back"  # It was held from a file, which then stopped saying it.


CORRECTIONS = (State.RETRACTED, State.SUPERSEDED)


class Force(models.TextChoices):
    REQUIRED = "required"
    RECOMMENDED = "recommended"
    OPTIONAL = "optional"
    INFORMATIVE = "informative"


class How(models.TextChoices):
    TYPED = "typed", "typed"
    SPOKEN = "spoken", "spoken"
    UPLOADED = "uploaded", "uploaded"
    API = "api", "sent by API"
    IMPORTED = "imported", "imported"
    MOVED = "moved", "moved here"


class Tally(ProjectRow):
    """Running totals, so that no page or write has to count a project's notes. Private ones are left out."""

    engagement = models.OneToOneField(Engagement, on_delete=models.PROTECT, related_name="+")
    last_number = models.PositiveIntegerField(default=0)
    held = models.PositiveIntegerField(default=0)
    saved = models.PositiveIntegerField(default=0)
    dismissed = models.PositiveIntegerField(default=0)
    corrections = models.PositiveIntegerField(default=0)
    position = models.PositiveBigIntegerField(default=0, help_text="Of the last commit, retraction or erasure.")

    class Meta:
        verbose_name_plural = "tallies"


class Source(ProjectRow):
    name = models.CharField(max_length=255)
    internal = models.BooleanField(default=False)
    last_place = models.PositiveIntegerField(default=0)
    sent_on = models.DateField(null=True, blank=True, help_text="The day of the message that it was attached to.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["engagement", "name"], name="one_source_per_name")]

    def __str__(self) -> str:
        return self.name


def context_digest(*, salt: str, source: str | None, heading: list[str]) -> str:
    """Lets the chain cover the words that documents show above a note. The salt is its text's, and goes with it."""
    return hashlib.sha256(json.dumps([salt, source, heading]).encode()).hexdigest()[:32]


class Assertion(ProjectRow):
    display_number = models.PositiveIntegerField()
    source = models.ForeignKey(Source, null=True, on_delete=models.PROTECT, related_name="assertions")
    place = models.PositiveIntegerField(default=0, help_text="Its order in the source.")
    heading = models.JSONField(default=list, blank=True)
    locator = models.CharField(max_length=300, blank=True)
    internal = models.BooleanField(default=False)
    review_by = models.DateField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    private_to = models.ForeignKey(
        Person,
        null=True,
        on_delete=models.PROTECT,
        related_name="+",
        db_index=False,
        help_text="Who said it in chat, until they confirm it or send it for review.",
    )

    owner_lookups = ("private_to",)
    objects = Visible["Assertion"]()

    class Meta:
        indexes = [
            models.Index(fields=["source", "place"], name="assertion_by_place"),
            models.Index(fields=["engagement"], condition=Q(internal=True), name="assertion_internal"),
            models.Index(
                fields=["engagement", "review_by"], condition=Q(review_by__isnull=False), name="assertion_due"
            ),
        ]
        constraints = [models.UniqueConstraint(fields=["engagement", "display_number"], name="one_note_per_number")]

    def __str__(self) -> str:
        return f"#{self.display_number}"

    @property
    def is_internal(self) -> bool:
        return self.internal or (self.source is not None and self.source.internal)


class AssertionVersion(ImmutableRow, Authored):
    assertion = models.ForeignKey(Assertion, on_delete=models.PROTECT, related_name="versions", db_index=False)
    number = models.PositiveIntegerField()
    text = models.ForeignKey(Text, on_delete=models.PROTECT, related_name="+")
    layout = models.JSONField(default=dict, blank=True, help_text="Offsets into the text, never the text.")
    normative_force = models.CharField(max_length=16, choices=Force, default=Force.INFORMATIVE)
    how = models.CharField(max_length=16, choices=How)
    position = models.PositiveBigIntegerField(help_text="Of the event that held it.")
    created_at = models.DateTimeField()

    owner_lookups = ("status__private_to",)
    objects = Visible["AssertionVersion"]()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["assertion", "number"], name="one_version_per_number")]

    def __str__(self) -> str:
        return f"#{self.display_number}, version {self.number}"

    @property
    def content(self) -> str:
        return self.text.body

    @property
    def state(self) -> str:
        return self.status.state

    @property
    def display_number(self) -> int:
        return self.status.display_number

    @property
    def heading(self) -> list[str]:
        return list(self.assertion.heading if self.status.heading is None else self.status.heading)

    @property
    def said_on(self) -> str | None:
        """As `2024-03-05` or `2024-03`. Until it is read, a typed note is of the day it was added."""
        if reading := getattr(self, "reading", None):
            return reading.day.iso if reading.day else None
        is_typed = self.number == 1 and self.how != How.IMPORTED and self.assertion.source_id is None
        return timezone.localdate(self.created_at).isoformat() if is_typed else None

    @property
    def added_by(self) -> str:
        """An uploaded note is its uploader's. A mailed one is not the act of the person who answers for it."""
        return self.author_person.name if self.how == How.UPLOADED and not self.mailed_by else self.author_name

    @property
    def mailed_by(self) -> str:
        """The sender, with the mark that says whether they seem to be a member. Empty unless it came by mail."""
        agent = self.author_agent
        return agent.name.removeprefix("Mail from ") if agent and agent.role == AgentIdentity.MAIL else ""

    @property
    def is_a_readers(self) -> bool:
        """Held by the job that read its file, and not since edited."""
        return self.how == How.UPLOADED and self.author_agent_id is not None

    @property
    def is_private(self) -> bool:
        return self.status.private_to_id is not None


class VersionStatus(ProjectRow):
    """The part of a version that changes. It stood at position P if committed_position <= P < ended_position."""

    version = models.OneToOneField(AssertionVersion, on_delete=models.PROTECT, related_name="status")
    assertion = models.ForeignKey(Assertion, on_delete=models.PROTECT, related_name="statuses")
    display_number = models.PositiveIntegerField(help_text="The note's, repeated so that one index orders each list.")
    state = models.CharField(max_length=16, choices=State, default=State.HELD)
    committed_position = models.PositiveBigIntegerField(null=True)
    committed_at = models.DateTimeField(null=True)
    committed_by = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    ended_position = models.PositiveBigIntegerField(null=True)
    ended_at = models.DateTimeField(null=True)
    ended_by = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    rationale = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    heading = models.JSONField(null=True, blank=True, help_text="The version's own, if it may not be the note's.")
    private_to = models.ForeignKey(
        Person,
        null=True,
        on_delete=models.PROTECT,
        related_name="+",
        db_index=False,
        help_text="As the note's. Words that were edited away before it was shared stay private for good.",
    )

    owner_lookups = ("private_to",)
    objects = Visible["VersionStatus"]()

    class Meta:
        verbose_name_plural = "version statuses"
        indexes = [
            models.Index(fields=["engagement", "state", "display_number"], name="status_by_state"),
            models.Index(fields=["engagement", "committed_position"], name="status_by_commit"),
            models.Index(fields=["engagement", "committed_by", "committed_position"], name="status_by_committer"),
            models.Index(fields=["engagement", "ended_position"], name="status_by_end"),
            models.Index(
                fields=["private_to", "engagement", "state"],
                condition=Q(private_to__isnull=False),
                name="status_private",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["assertion"], condition=Q(state="held"), name="one_held_version"),
            models.UniqueConstraint(fields=["assertion"], condition=Q(state="committed"), name="one_standing_version"),
            models.CheckConstraint(
                condition=~Q(state="committed") | Q(committed_by__isnull=False, committed_position__isnull=False),
                name="committed_by_a_person",
            ),
            models.CheckConstraint(
                condition=Q(private_to=None) | Q(committed_position=None), name="saved_is_never_private"
            ),
        ]
