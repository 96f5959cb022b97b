from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.notifications.models import Notification


def notify(*, person: Person, engagement: Engagement, kind: Notification.Kind, message: str, url: str = "") -> None:
    """Call inside the transaction that makes the message true."""
    Notification.objects.create(person=person, engagement=engagement, kind=kind, message=message, url=url)
