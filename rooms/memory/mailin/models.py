from django.conf import settings
from django.db import models
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import ProjectRow
from loomworks.record.models import Event
from rooms.memory.uploads.models import Drop


class Mailbox(models.Model):
    """How far the mailbox has been read. The mailbox itself is never changed, so a person can use it too."""

    id = models.CharField(max_length=64, primary_key=True, help_text="A hash of its server, user and folder.")
    validity = models.PositiveBigIntegerField(default=0, help_text="The server changes it when it renumbers.")
    last_uid = models.PositiveBigIntegerField(default=0)
    attempts = models.PositiveSmallIntegerField(default=0, help_text="At the message after the last.")
    lease = models.UUIDField(null=True)
    due_at = models.DateTimeField(default=timezone.now, help_text="The next look, or the end of this one's lease.")
    announced_at = models.DateTimeField(null=True, help_text="When the workers were last told to look.")
    checked_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "mailboxes"

    def __str__(self) -> str:
        return self.id


class MailAddress(ProjectRow):
    """Whoever knows it can add held notes, and the Operator who made it answers for them."""

    exported = False

    key = models.CharField(max_length=32, unique=True)
    made_by = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    opening_event = models.ForeignKey(Event, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField()
    closed_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "mail addresses"
        constraints = [
            models.UniqueConstraint(fields=["engagement"], condition=models.Q(closed_at=None), name="one_mail_address")
        ]

    def __str__(self) -> str:
        return f"A mail address of {self.created_at:%Y-%m-%d}"

    @property
    def email(self) -> str:
        name, _, domain = settings.IMAP_ADDRESS.rpartition("@")
        return f"{name}+{self.key}@{domain}"


class Delivery(ProjectRow):
    """What became of one message to one project. It outlasts an erasure, so that the message is not taken again."""

    exported = False

    class Outcome(models.TextChoices):
        HELD = "held"
        IGNORED = "ignored"
        REFUSED = "refused"

    digest = models.CharField(max_length=64)
    outcome = models.CharField(max_length=16, choices=Outcome)
    drop = models.OneToOneField(Drop, null=True, on_delete=models.PROTECT, related_name="+")
    sender = models.CharField(max_length=254, blank=True, help_text="As its From line claims.")
    from_member = models.BooleanField()
    subject = models.CharField(max_length=200, blank=True)
    reason = models.TextField(blank=True, help_text="Why it, or a part of it, was not taken.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "deliveries"
        indexes = [models.Index(fields=["engagement", "-created_at"], name="delivery_by_time")]
        constraints = [models.UniqueConstraint(fields=["engagement", "digest"], name="one_delivery_per_message")]

    def __str__(self) -> str:
        return self.subject

    @property
    def problems(self) -> list[str]:
        """Its own, and those met since in reading its files."""
        own = self.reason.splitlines() if self.outcome != self.Outcome.IGNORED else []
        return own + [upload.error for upload in (self.drop.uploads.all() if self.drop else ()) if upload.error]
