from django.db import models
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import ProjectRow
from loomworks.record.models import AgentIdentity, Event


class Credential(ProjectRow):
    """An outside agent's right to read one project and propose to it. Its issuer answers for what it does."""

    agent = models.OneToOneField(AgentIdentity, on_delete=models.PROTECT, related_name="credential")
    issued_by = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    issuing_event = models.ForeignKey(Event, on_delete=models.PROTECT, related_name="+")
    issued_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    revoked_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return self.agent.name


class CredentialSecret(ProjectRow):
    """The token's hash, kept apart so that an exported project carries its history but lets no agent in."""

    exported = False

    credential = models.OneToOneField(Credential, on_delete=models.PROTECT, related_name="secret")
    digest = models.CharField(max_length=64, unique=True)
