from django.db import models
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Designation, ProjectRow


class Invitation(ProjectRow):
    """A link that lets one person into one project. Only its hash is kept."""

    exported = False

    digest = models.CharField(max_length=64, unique=True)
    designation = models.CharField(max_length=16, choices=Designation)
    label = models.CharField(max_length=200, blank=True, help_text="Who it is meant for, as a reminder.")
    email = models.CharField(max_length=254, blank=True, help_text="Where it was sent, if it was.")
    invited_by = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    accepted_by = models.ForeignKey(Person, null=True, on_delete=models.PROTECT, related_name="+")
    revoked = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.label or self.get_designation_display()


class FirstVisit(models.Model):
    """Its one row says that the link which makes the owner has been used."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    at = models.DateTimeField(default=timezone.now)
