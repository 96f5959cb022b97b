import hashlib

from django.db import models
from django.urls import reverse
from django.utils import timezone

from loomworks.engagements.models import ProjectRow
from loomworks.record.models import Authored
from rooms.memory.uploads.models import Drop, Upload

PATH_LIMIT = 1_000


class Folder(ProjectRow, Authored):
    """A folder on somebody's machine that `loomworks sync` keeps in step. Its author synced it last."""

    name = models.CharField(max_length=100)
    places = models.JSONField(default=list, help_text="Digests that stand for its copies, the latest last.")
    left_out = models.JSONField(default=list, blank=True, help_text="What the last sync did not send, and why.")
    withheld = models.PositiveIntegerField(default=0, help_text="Files too many of which were missing at once.")
    drop = models.ForeignKey(Drop, null=True, on_delete=models.PROTECT, related_name="+", help_text="The latest.")
    open_until = models.DateTimeField(null=True, help_text="A sync is under way, unless it is silent until then.")
    synced_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("folders:detail", args=[self.engagement_id, self.id])

    @property
    def is_open(self) -> bool:
        return self.open_until is not None and self.open_until > timezone.now()

    def digest_of(self, path: str) -> str:
        return hashlib.sha256(f"{self.id}:{path}".encode()).hexdigest()[:32]


class Presence(models.TextChoices):
    PRESENT = "present", "in the folder"
    MISSING = "missing", "missing"  # It may yet turn up, edited, under another name.
    DELETED = "deleted", "deleted"  # Its held notes are taken back, and its saved ones are offered for withdrawal.
    ANSWERED = "answered", "deleted, and decided on"


class SyncedFile(ProjectRow):
    folder = models.ForeignKey(Folder, on_delete=models.PROTECT, related_name="files", db_index=False)
    path = models.CharField(max_length=PATH_LIMIT, blank=True, help_text="Empty once erased.")
    digest = models.CharField(max_length=32, help_text="Of its path, so that an erased file is still known.")
    upload = models.ForeignKey(Upload, on_delete=models.PROTECT, related_name="synced", help_text="The last one sent.")
    presence = models.CharField(max_length=16, choices=Presence, default=Presence.PRESENT)
    gone_position = models.PositiveBigIntegerField(null=True, help_text="Where the record stood when it went.")
    allowed = models.BooleanField(default=False, help_text="An Operator has let it be sent again after an erasure.")
    places = models.JSONField(default=list, help_text="The copies of the folder that have had it.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["folder", "digest"], name="one_synced_file_per_path")]
        indexes = [
            models.Index(fields=["presence", "engagement"], condition=~models.Q(presence="present"), name="synced_gone")
        ]

    def __str__(self) -> str:
        return self.path or "An erased file"

    def get_absolute_url(self) -> str:
        return reverse("memory:source", args=[self.engagement_id, self.upload.source_id])

    @property
    def is_blocked(self) -> bool:
        """Words were erased from it, and the folder's copy may still have them."""
        return self.upload.checksum.is_erased and not self.allowed

    @property
    def needs_sending(self) -> bool:
        """Even if it has not changed. A file that is itself at fault would only fail again."""
        was_not_read = self.upload.state == Upload.State.FAILED and not self.upload.unreadable
        return self.presence != Presence.PRESENT or was_not_read
