from functools import cached_property
from typing import cast

from django.db import models
from django.urls import reverse
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import ProjectRow
from loomworks.jobs.models import Job
from loomworks.record.models import AgentIdentity, Authored, Text
from rooms.memory.models import AssertionVersion, Source
from rooms.memory.uploads.readers.labels import FORMAT_LABELS

ZIP = "zip"  # The format of an upload that was unpacked into others.


class Drop(ProjectRow):
    """Files that came together: one, several, a folder or a zip. Their sender is told once, when all are read."""

    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    mailed_by = models.ForeignKey(
        AgentIdentity,
        null=True,
        on_delete=models.PROTECT,
        related_name="+",
        help_text="The person only answers for it.",
    )
    created_at = models.DateTimeField()
    open_until = models.DateTimeField(null=True, help_text="A sync may add more files until then.")
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["created_at"], condition=models.Q(finished_at=None), name="drop_unfinished")]

    def __str__(self) -> str:
        return f"Files added at {self.created_at:%Y-%m-%d %H:%M}"

    def get_absolute_url(self) -> str:
        return reverse("review:page", args=[self.engagement_id, self.id])

    @property
    def is_open(self) -> bool:
        return self.open_until is not None and self.open_until > timezone.now()

    @cached_property
    def agent_name(self) -> str | None:
        """Of the agent that sent its files, if one did. A list of drops annotates it."""
        sent = self.uploads.filter(packed_in=None)
        return cast(str | None, sent.aggregate(name=models.Min("author_agent__name"))["name"])

    @property
    def sender(self) -> str:
        agent = self.mailed_by.name if self.mailed_by else self.agent_name
        return f"{agent}, for {self.person.name}" if agent else self.person.name


class Filing(models.TextChoices):
    """What an upload is to the earlier files of its name."""

    PENDING = "pending", "not yet compared"
    FIRST = "first", "the first of its name"
    VERSION = "version", "a newer version"
    SEPARATE = "separate", "a separate file"


class Grounds(models.TextChoices):
    CONTENT = "content", "how much of it is the same"
    DATELINE = "dateline", "its own date or reference number"
    PERSON = "person", "a person said so"
    MAIL = "mail", "it came by mail"
    PATH = "path", "its path in a synced folder"


class Origin(models.TextChoices):
    """Why there is this upload. All but the first are a copy of the version before, read once more."""

    SENT = "sent", "uploaded"
    WANTED = "wanted", "held again"
    RESTORED = "restored", "put back"
    BETTER_READER = "better_reader", "read by a better reader"


class Upload(ProjectRow, Authored):
    """One version of a file. Its notes, and those of its other versions, share a source."""

    class State(models.TextChoices):
        PROCESSING = "processing"
        DONE = "done"
        FAILED = "failed"

    source = models.ForeignKey(Source, on_delete=models.PROTECT, related_name="uploads")
    number = models.PositiveIntegerField(help_text="Its place among the file's versions.")
    drop = models.ForeignKey(Drop, null=True, on_delete=models.PROTECT, related_name="uploads")
    packed_in = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+", help_text="Its zip.")
    origin = models.CharField(max_length=16, choices=Origin, default=Origin.SENT)
    filing = models.CharField(max_length=16, choices=Filing, blank=True, help_text="Empty if only its name was used.")
    grounds = models.CharField(max_length=16, choices=Grounds, blank=True)
    compared_with = models.ForeignKey("self", null=True, on_delete=models.PROTECT, related_name="+")
    candidates = models.JSONField(null=True, blank=True, help_text="Uploads to compare it with, in place of namesakes.")
    gone_position = models.PositiveBigIntegerField(null=True, help_text="Since when its synced folder had lacked it.")
    reader_version = models.PositiveSmallIntegerField(default=1, db_index=True, help_text="The last to try it.")
    file_name = models.ForeignKey(Text, on_delete=models.PROTECT, related_name="+", help_text="With its folders.")
    checksum = models.ForeignKey(Text, on_delete=models.PROTECT, related_name="+", help_text="SHA-256; erasable.")
    original = models.FileField(max_length=255, blank=True, help_text="Empty once erased.")
    size = models.PositiveIntegerField()
    shorter_facts = models.BooleanField(default=False)
    job = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")
    unreadable = models.BooleanField(default=False, help_text="The file is at fault, so retrying will not help.")
    format = models.CharField(max_length=16, blank=True)
    warnings = models.JSONField(default=list, blank=True)
    counts = models.JSONField(default=dict, blank=True, help_text="Passages stored so far, by change.")
    created_at = models.DateTimeField()
    read_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["engagement", "-created_at"], name="upload_by_time")]
        constraints = [models.UniqueConstraint(fields=["source", "number"], name="one_upload_per_number")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("uploads:detail", args=[self.engagement_id, self.id])

    @property
    def name(self) -> str:
        return self.file_name.body

    @property
    def base_name(self) -> str:
        return self.name.rpartition("/")[2]

    @property
    def is_zip(self) -> bool:
        return self.format == ZIP

    @property
    def is_newer_version(self) -> bool:
        return self.origin == Origin.SENT and self.number > 1 and self.filing in (Filing.VERSION, "")

    @property
    def state(self) -> str:
        if self.read_at:
            waits_for_its_files = self.is_zip and self.drop and not self.drop.finished_at
            return self.State.PROCESSING if waits_for_its_files else self.State.DONE
        return self.State.PROCESSING if self.job and self.job.is_active else self.State.FAILED

    @property
    def error(self) -> str:
        if self.state != self.State.FAILED:
            return ""
        return f"“{self.name}” could not be read. {self.job.error if self.job else ''}".strip()

    @property
    def format_label(self) -> str:
        return "Zip" if self.is_zip else FORMAT_LABELS.get(self.format, "")

    @property
    def held(self) -> int:
        return sum(self.counts.get(change, 0) for change in BROUGHT)


class Change(models.TextChoices):
    NEW = "new", "new"
    CHANGED = "changed", "changed"
    UNCHANGED = "unchanged", "unchanged"
    REMOVED = "removed", "no longer in the file"
    FACT = "fact", "shorter fact"
    LAPSED = "lapsed", "taken back"  # It was still held when it left the file.
    UNDONE = "undone", "undone"  # A person said that the upload belongs to another file.


BROUGHT = (Change.NEW, Change.CHANGED, Change.FACT)
IN_THE_FILE = (Change.NEW, Change.CHANGED, Change.UNCHANGED)


class UploadPassage(ProjectRow):
    """Ties a place in one version of a file to the note version that has its words."""

    upload = models.ForeignKey(Upload, on_delete=models.PROTECT, related_name="passages", db_index=False)
    place = models.PositiveIntegerField()
    change = models.CharField(max_length=16, choices=Change)
    version = models.ForeignKey(AssertionVersion, on_delete=models.PROTECT, related_name="+")
    drawn_from = models.ForeignKey(
        AssertionVersion, null=True, on_delete=models.PROTECT, related_name="+", help_text="A shorter fact's passage."
    )
    quotation = models.JSONField(default=list, blank=True, help_text="Start and end of its evidence in that passage.")

    class Meta:
        indexes = [models.Index(fields=["upload", "place"], name="passage_by_place")]

    @property
    def quoted(self) -> str:
        return self.drawn_from.content[slice(*self.quotation)] if self.drawn_from else ""
