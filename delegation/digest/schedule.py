"""When a person's next digest is due."""

from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from django.utils import timezone

from delegation.digest.models import Frequency, Subscription


def today_for(subscription: Subscription) -> date:
    return timezone.localdate(timezone=ZoneInfo(subscription.person.time_zone))


def reschedule(subscription: Subscription) -> None:
    """To the next of their mornings, by their own clock, on a day that has not had one. The caller saves it."""
    subscription.time_zone, subscription.due_at = subscription.person.time_zone, None
    if subscription.frequency == Frequency.NEVER:
        return
    zone, today = ZoneInfo(subscription.time_zone), today_for(subscription)
    days = (today + timedelta(days=ahead) for ahead in count())
    mornings = (
        datetime.combine(day, time(subscription.hour), zone).astimezone(UTC)
        for day in days
        if day > (subscription.last_day or date.min)
        and (subscription.frequency == Frequency.DAILY or day.weekday() == subscription.weekday)
    )
    subscription.due_at = next(morning for morning in mornings if morning > timezone.now())
