from django.db.models import QuerySet
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.jobs.models import Job
from loomworks.teams.notifications.models import Notification


def notify(*, person: Person, engagement: Engagement, kind: Notification.Kind, message: str, url: str = "") -> None:
    """Call inside the transaction that makes the message true."""
    Notification.objects.create(person=person, engagement=engagement, kind=kind, message=message, url=url)


def requests_at(*, engagement: Engagement, url: str, kind: Notification.Kind) -> QuerySet[Notification]:
    return Notification.objects.filter(engagement=engagement, url=url, kind=kind)


def settle(requests: QuerySet[Notification], *, message: str) -> None:
    """What these asked for has been answered. They now say how, and no longer count as unread."""
    answered = Notification.objects.filter(id__in=list(requests.values_list("id", flat=True)))
    answered.filter(read_at=None).update(read_at=timezone.now())
    answered.update(kind=Notification.Kind.ATTENTION, message=message)


def notify_of_failure(job: Job, reason: str) -> None:
    notify(
        person=job.responsible,
        engagement=job.engagement,
        kind=Notification.Kind.FAILED,
        message=f"{job.label} failed. {reason}",
        url=job.url,
    )
