"""What one person has chosen for themself. None of it is part of a project's record."""

import uuid

from django.db import models

from loomworks.accounts.models import Person
from loomworks.engagements.models import Designation, ProjectRow

MAX_TAG_LENGTH = 40
MAX_FILTER_NAME_LENGTH = 60


class Preference(models.Model):
    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    key = models.CharField(max_length=32)
    value = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "key"], name="one_value_per_setting")]


class Tag(ProjectRow):
    exported = False

    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    name = models.CharField(max_length=MAX_TAG_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "engagement", "name"], name="one_tag_per_name")]


class SavedFilter(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    person = models.ForeignKey(Person, on_delete=models.PROTECT, related_name="+")
    name = models.CharField(max_length=MAX_FILTER_NAME_LENGTH)
    text = models.CharField(max_length=200, blank=True)
    tag = models.CharField(max_length=MAX_TAG_LENGTH, blank=True)
    designation = models.CharField(max_length=16, choices=Designation, blank=True)
    needs_me = models.BooleanField(default=False)
    active_days = models.PositiveIntegerField(null=True, blank=True)
    archived = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["person", "name"], name="one_filter_per_name")]

    def __str__(self) -> str:
        return self.name
