import hashlib
import json
from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from loomworks.accounts.actors import UNSESSIONED_ACTION_ID, ActorKind, Channel
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement, ProjectRow
from loomworks.record.vocabulary import EVENT_KINDS

ERASED_MARK = "[erased]"


class ImmutableRow(ProjectRow):
    """Triggers refuse UPDATE and DELETE on these tables. People's words belong in `Text`, not here."""

    immutable = True

    class Meta:
        abstract = True


class Text(ProjectRow):
    """People's words. The chain covers their salted digest, so erasing them does not break it."""

    body = models.TextField(blank=True)
    salt = models.CharField(max_length=32, blank=True, help_text="Empty once erased.")

    def __str__(self) -> str:
        return self.body

    @property
    def is_erased(self) -> bool:
        return not self.salt

    @property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.salt}:{self.body}".encode()).hexdigest()


class Event(ImmutableRow):
    """`body` is the hashed truth; the other columns repeat parts of it, for queries."""

    position = models.PositiveBigIntegerField()
    kind = models.CharField(max_length=64)
    at = models.DateTimeField()
    channel = models.CharField(max_length=16, choices=Channel)
    actor_kind = models.CharField(max_length=16, choices=ActorKind)
    actor_id = models.UUIDField()
    session_id = models.UUIDField(null=True)
    responsible = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+", db_index=False)
    subject_id = models.UUIDField(db_index=True)
    body = models.TextField()
    hash = models.CharField(max_length=64)

    class Meta:
        indexes = [
            models.Index(fields=["engagement", "kind", "position"], name="event_by_kind"),
            models.Index(fields=["engagement", "at"], name="event_by_time"),
            models.Index(
                fields=["engagement", "position"],
                condition=Q(session_id=UNSESSIONED_ACTION_ID),
                name="event_unsessioned",
            ),
        ]
        constraints = [
            models.UniqueConstraint(fields=["engagement", "position"], name="one_event_per_position"),
            models.CheckConstraint(
                condition=~Q(actor_kind="agent") | Q(session_id__isnull=False), name="agent_event_has_session"
            ),
            models.CheckConstraint(
                condition=Q(actor_kind="system") | Q(responsible__isnull=False), name="event_has_responsible_person"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.position} {self.kind}"

    @cached_property
    def content(self) -> dict[str, Any]:
        return json.loads(self.body)

    @property
    def data(self) -> dict[str, Any]:
        return self.content["data"]

    @property
    def authority(self) -> dict[str, Any]:
        return self.content["actor"]["authority"]

    @property
    def text_ids(self) -> dict[str, str]:
        return {name: text["id"] for name, text in self.content["texts"].items()}

    @property
    def phrase(self) -> str:
        return EVENT_KINDS[self.kind].phrase if self.kind in EVENT_KINDS else self.kind


class PendingErasure(ProjectRow):
    """An erasure that was decided and is not finished. It has the words to look for, and goes when they have gone."""

    exported = False

    decision = models.OneToOneField(Event, on_delete=models.PROTECT, related_name="+")
    sought = models.JSONField()


class Arrival(ProjectRow):
    """Marks a project whose archive is still being loaded. Nobody can open it, and its rows may yet be deleted."""

    exported = False

    engagement = models.OneToOneField(Engagement, on_delete=models.PROTECT, related_name="arrival")
    started_at = models.DateTimeField(default=timezone.now)


class AgentIdentity(ProjectRow):
    MAIL = "mail"  # The role of one that stands for a sender of mail, and whose name says how far to trust them.

    role = models.CharField(max_length=64, help_text="A job's kind, or what sort of outside agent this is.")
    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "agent identities"

    def __str__(self) -> str:
        return self.name


class AgentSession(ProjectRow):
    """One stretch of an agent's work: who answers for it, and the act that allowed it."""

    class Basis(models.TextChoices):
        JOB = "job"
        CREDENTIAL = "credential"
        ADDRESS = "address"  # A project's mail address.

    agent = models.ForeignKey(AgentIdentity, on_delete=models.PROTECT, related_name="sessions")
    responsible = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    authorised_by = models.ForeignKey(Event, on_delete=models.PROTECT, related_name="+")
    basis = models.CharField(max_length=16, choices=Basis)
    basis_id = models.UUIDField(db_index=True, help_text="The job or the credential.")
    started_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField(null=True, blank=True)
    ended_at = models.DateTimeField(null=True, blank=True)


class Authored(models.Model):
    """Columns that credit a row to an actor. Fill them with `authorship(actor)`."""

    author_kind = models.CharField(max_length=16, choices=ActorKind)
    author_person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+", db_index=False)
    author_agent = models.ForeignKey(AgentIdentity, null=True, on_delete=models.PROTECT, related_name="+")

    class Meta:
        abstract = True

    @property
    def author_name(self) -> str:
        if self.author_agent is not None:
            return f"{self.author_agent.name}, for {self.author_person.name}"
        through = ", through the Companion" if self.author_kind == ActorKind.COMPANION else ""
        return self.author_person.name + through
