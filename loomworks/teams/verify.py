from collections.abc import Iterator

from loomworks.engagements.models import Engagement
from loomworks.record.replay import Problem, Replay, events_of
from loomworks.teams import events
from loomworks.teams.models import Invitation


def verify(engagement: Engagement) -> Iterator[Problem]:
    """A row may be absent, since invitations do not travel in an archive. One that is here must match its events."""
    rows = list(Invitation.objects.filter(engagement=engagement).values())
    present, invitations = {row["id"] for row in rows}, Replay("invitation")
    for event in events_of(engagement, events.INVITED, events.REVOKED, events.ACCEPTED):
        if event.subject_id not in present:
            continue
        if event.kind == events.INVITED.name:
            invitations.set(event, **event.data, invited_by_id=event.actor_id, accepted_by_id=None, revoked=False)
        elif event.kind == events.REVOKED.name:
            invitations.set(event, revoked=True)
        else:
            invitations.set(event, accepted_by_id=event.actor_id)
    yield from invitations.compare(rows)
