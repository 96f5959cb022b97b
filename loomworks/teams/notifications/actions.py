from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.jobs.models import Job
from loomworks.teams.notifications.models import Notification


def notify(*, person: Person, engagement: Engagement, kind: Notification.Kind, message: str, url: str = "") -> None:
    """Call inside the transaction that makes the message true."""
    Notification.objects.create(person=person, engagement=engagement, kind=kind, message=message, url=url)


def notify_of_failure(job: Job, reason: str) -> None:
    notify(
        person=job.responsible,
        engagement=job.engagement,
        kind=Notification.Kind.FAILED,
        message=f"{job.label} failed. {reason}",
        url=job.url,
    )
