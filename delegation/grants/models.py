from typing import Any

from django.db import models
from django.db.models import Q
from django.utils import timezone

from delegation.grants.terms import Capability, Mode
from loomworks.accounts.models import Person
from loomworks.engagements.models import ProjectRow
from loomworks.jobs.models import Job
from loomworks.record.models import ImmutableRow, Text
from rooms.memory.models import AssertionVersion, State

GRANT_STATES = {
    State.HELD: "held",
    State.COMMITTED: "in_force",
    State.RETRACTED: "revoked",
    State.DISCARDED: "dismissed",
}


class Grant(ImmutableRow):
    """The terms of one version of a note in Your space. It has force only while that version stands.

    Its id is the note's id. Rewording the note therefore ends the grant, and never changes its terms.
    """

    version = models.OneToOneField(AssertionVersion, on_delete=models.PROTECT, related_name="grant")
    capability = models.CharField(max_length=32, choices=Capability)
    mode = models.CharField(max_length=16, choices=Mode)
    scope_id = models.UUIDField(
        null=True, help_text="One project, or empty for all. No foreign key: it is exported apart."
    )
    expires_at = models.DateTimeField(null=True)
    shape_type = models.CharField(max_length=64, blank=True, help_text="Only this kind of document.")
    max_uses = models.PositiveIntegerField(null=True)

    # Annotated by `selectors.grants_of`.
    scope_name: str | None
    uses: int

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(mode=Mode.PER_ACTION) | Q(capability=Capability.DERIVE_MANIFESTATION),
                name="only_deriving_is_pre_authorized",
            )
        ]

    def __str__(self) -> str:
        return self.get_capability_display()

    @property
    def terms(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in TERMS}

    @property
    def state(self) -> str:
        state = GRANT_STATES.get(State(self.version.state), "reworded")
        if state == "in_force" and self.expires_at and self.expires_at <= timezone.now():
            return "expired"
        if state == "in_force" and self.max_uses is not None and self.uses >= self.max_uses:
            return "used_up"
        return state

    @property
    def state_label(self) -> str:
        return self.state.replace("_", " ").capitalize()

    @property
    def scope_label(self) -> str:
        return "All your projects" if self.scope_id is None else self.scope_name or "A project that you have left"

    @property
    def shape_type_label(self) -> str:
        return "FAQ" if self.shape_type == "faq" else self.shape_type.replace("_", " ")


TERMS = ("capability", "mode", "scope_id", "expires_at", "shape_type", "max_uses")


class ApprovalCard(ProjectRow):
    """One piece of work that the Companion was asked for, pinned as it was shown."""

    class State(models.TextChoices):
        PENDING = "pending"
        APPROVED = "approved"
        DECLINED = "declined"
        PRE_AUTHORIZED = "pre_authorized"

    # What a card will run never changes, so there is only ever one version of it to have seen.
    version = 1

    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    capability = models.CharField(max_length=32, choices=Capability)
    arguments = models.JSONField(default=dict, help_text="Ids, numbers and fixed words only.")
    steps = models.JSONField(default=list, help_text="What will run, in the words that the person saw.")
    instruction = models.ForeignKey(Text, null=True, on_delete=models.PROTECT, related_name="+")
    state = models.CharField(max_length=16, choices=State, default=State.PENDING)
    grant_id = models.UUIDField(null=True, db_index=True, help_text="The grant under which it ran.")
    job = models.ForeignKey(Job, null=True, on_delete=models.SET_NULL, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["person", "state"], name="card_by_person")]

    def __str__(self) -> str:
        return " ".join(self.steps)

    @property
    def status(self) -> str:
        """`pending` or `declined`; once it is dispatched, the state of its job."""
        if self.state in (self.State.PENDING, self.State.DECLINED):
            return self.state
        return self.job.state if self.job else Job.State.DONE
