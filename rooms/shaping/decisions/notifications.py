from loomworks.accounts.actors import ActorRef
from loomworks.teams.notifications.actions import requests_at, settle
from loomworks.teams.notifications.models import Notification
from rooms.shaping.actions import draft_url
from rooms.shaping.models import Shape


def settle_notification(shape: Shape, actor: ActorRef, verb: str) -> None:
    """The draft is no longer "ready to review"."""
    ready = requests_at(engagement=shape.engagement, url=draft_url(shape), kind=Notification.Kind.READY)
    settle(ready, message=f"{actor.responsible.name} {verb} draft {shape.address}.")
