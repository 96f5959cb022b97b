from uuid import UUID

from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.teams.notifications.models import Notification


def mark_read(*, person: Person, notification_id: UUID | None = None) -> None:
    """One notification, or all of the person's."""
    unread = Notification.objects.filter(person=person, read_at=None)
    (unread.filter(id=notification_id) if notification_id else unread).update(read_at=timezone.now())
