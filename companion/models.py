import uuid
from datetime import timedelta

from django.db import models
from django.db.models import Q
from django.utils import timezone

from companion.intents import Intent
from companion.wording import MODELS_WORDS, NOTHING_CHANGED, RECEIPTS, Say, Status
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.record.models import AgentIdentity
from rooms.memory.models import AssertionVersion

PROPOSAL_LIFE = timedelta(minutes=15)


class Conversation(models.Model):
    """A person has one, across all their projects. An agent has its own, apart from its person's."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    agent = models.OneToOneField(AgentIdentity, null=True, on_delete=models.CASCADE, related_name="+")
    focus = models.ForeignKey(Engagement, null=True, on_delete=models.SET_NULL, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["person"], condition=Q(agent=None), name="one_conversation_per_person")
        ]


class Turn(models.Model):
    """A message and its reply. A turn is no event, and is in no project's archive."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    conversation = models.ForeignKey(Conversation, on_delete=models.CASCADE, related_name="turns", db_index=False)
    engagement = models.ForeignKey(Engagement, null=True, on_delete=models.CASCADE, related_name="+")
    subject = models.ForeignKey(
        Engagement, null=True, on_delete=models.CASCADE, related_name="+", help_text="Another project that it is about."
    )
    created_at = models.DateTimeField(default=timezone.now)
    message = models.TextField()
    spoken = models.BooleanField(default=False)

    intent = models.CharField(max_length=32, choices=[(intent.value, intent.value) for intent in Intent])
    confidence = models.FloatField()
    classified_by = models.CharField(max_length=200)
    outcome = models.CharField(max_length=16, choices=[(status.value, status.value) for status in Status])
    wording = models.CharField(max_length=32)
    changed = models.BooleanField()
    model = models.CharField(max_length=200, blank=True, help_text="The model that wrote the reply, if one did.")

    reply = models.TextField()
    aside = models.TextField(blank=True)
    asks = models.CharField(max_length=16, blank=True, help_text="The open question about a new project.")
    go_to = models.CharField(max_length=500, blank=True)
    sources = models.JSONField(null=True)
    buttons = models.JSONField(default=list)
    note_ids = models.JSONField(default=list, help_text="The notes shown as cards.")
    approval_ids = models.JSONField(default=list)
    answer_id = models.UUIDField(null=True)
    held = models.ForeignKey(AssertionVersion, null=True, on_delete=models.SET_NULL, related_name="+")
    taken_up = models.BooleanField(default=False, help_text="Whether a later turn has held what this one offered to.")
    informs = models.BooleanField(default=False, help_text="Whether “where is that from?” would be about this reply.")

    class Meta:
        # Each look back is one step down an index, however long the conversation.
        indexes = [
            models.Index(fields=["conversation", "created_at"], name="turn_by_time"),
            models.Index(fields=["conversation", "created_at"], condition=Q(held__isnull=False), name="turn_that_held"),
            models.Index(fields=["conversation", "created_at"], condition=Q(informs=True), name="turn_that_informed"),
        ]

    @property
    def companion_message(self) -> str:
        return "\n\n".join(filter(None, [self.reply, self.aside]))

    @property
    def answered(self) -> bool | None:
        if self.wording == Say.SEARCH_FAILED.name:
            return False
        return None if self.sources is None or self.is_models_words else self.outcome != Status.NOT_FOUND

    @property
    def is_models_words(self) -> bool:
        return self.wording == Say.TALK.name

    @property
    def receipt(self) -> str:
        if self.changed:
            return RECEIPTS[Status(self.outcome)]
        return MODELS_WORDS if self.is_models_words else NOTHING_CHANGED


class Proposal(models.Model):
    """The first step of a two-step change. The second applies this row, whatever a classifier makes of "yes"."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    turn = models.ForeignKey(Turn, on_delete=models.CASCADE, related_name="proposals")
    target = models.ForeignKey(AssertionVersion, on_delete=models.CASCADE, related_name="+")
    text = models.TextField(blank=True, help_text="The note's new words. Empty to withdraw it.")
    expires_at = models.DateTimeField()
    settled_at = models.DateTimeField(null=True)

    @property
    def is_open(self) -> bool:
        return self.settled_at is None and self.expires_at > timezone.now()
