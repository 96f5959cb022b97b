import calendar

from django.db import models
from django.utils import timezone

from loomworks.accounts.models import Person

HOURS = [(hour, f"{hour:02d}:00") for hour in range(5, 12)]
WEEKDAYS = list(enumerate(calendar.day_name))


class Frequency(models.TextChoices):
    NEVER = "never"
    DAILY = "daily"
    WEEKLY = "weekly"


class Subscription(models.Model):
    person = models.OneToOneField(Person, primary_key=True, on_delete=models.PROTECT, related_name="+")
    frequency = models.CharField(max_length=8, choices=Frequency, default=Frequency.NEVER)
    hour = models.PositiveSmallIntegerField(choices=HOURS, default=7)
    weekday = models.PositiveSmallIntegerField(choices=WEEKDAYS, default=0)
    site = models.CharField(max_length=300, blank=True, help_text="Where its links lead, without LOOMWORKS_URL.")
    due_at = models.DateTimeField(null=True, db_index=True)
    time_zone = models.CharField(max_length=64, blank=True, help_text="In which `due_at` was worked out.")
    last_day = models.DateField(null=True, help_text="The person's own day on which the last one fell due or went.")
    mark = models.JSONField(null=True, help_text="How far the digests that were sent have told the news.")

    @property
    def days(self) -> int:
        return 1 if self.frequency == Frequency.DAILY else 7


class CalendarFeed(models.Model):
    person = models.OneToOneField(Person, primary_key=True, on_delete=models.PROTECT, related_name="+")
    digest = models.CharField(max_length=64, unique=True, help_text="Of the secret in its address.")
    created_at = models.DateTimeField(default=timezone.now)
