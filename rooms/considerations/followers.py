"""Telling the people who took part in a consideration what has become of it."""

from uuid import UUID

from loomworks.accounts.actors import ActorKind, ActorRef
from loomworks.record.models import Event
from loomworks.teams.notifications.actions import notify
from loomworks.teams.notifications.models import Notification
from rooms.considerations import events
from rooms.considerations.models import Consideration, Origin
from rooms.considerations.selectors import people_in


def tell_followers(consideration: Consideration, *, actor: ActorRef, message: str) -> None:
    """Nobody is told of their own act, or twice of one thing that they have yet to read."""
    engagement, url = consideration.engagement, consideration.get_absolute_url()
    people = people_in(engagement).filter(id__in=_follower_ids(consideration))
    if actor.kind != ActorKind.AGENT:
        people = people.exclude(id=actor.responsible.id)
    unread = Notification.objects.filter(engagement=engagement, url=url, message=message, read_at=None)
    for person in people.exclude(id__in=unread.values("person_id")):
        notify(person=person, engagement=engagement, kind=Notification.Kind.ATTENTION, message=message, url=url)


def _follower_ids(consideration: Consideration) -> set[UUID]:
    """Whoever raised it, commented, asked somebody to look, or was asked."""
    followers: set[UUID | None] = {consideration.author_person_id} if consideration.origin == Origin.HAND else set()
    kinds = (events.COMMENTED.name, events.SURFACED.name)
    for event in Event.objects.filter(engagement=consideration.engagement, subject_id=consideration.id, kind__in=kinds):
        followers.add(event.responsible_id)
        if event.kind == events.SURFACED.name:
            followers.add(UUID(event.data["person"]))
    return {id for id in followers if id}
