from collections.abc import Iterator

from loomworks.engagements.models import Engagement
from loomworks.record.replay import Problem, Replay, events_of
from rooms.memory.mailin import events
from rooms.memory.mailin.models import MailAddress


def verify(engagement: Engagement) -> Iterator[Problem]:
    """A row may be absent, since addresses do not travel in an archive. One that is here must match its events."""
    rows = list(MailAddress.objects.filter(engagement=engagement).values())
    present, replay = {row["id"] for row in rows}, Replay("mail address")
    for event in events_of(engagement, events.OPENED, events.CLOSED):
        if event.subject_id not in present:
            continue
        if event.kind == events.CLOSED.name:
            replay.set(event, closed_at=event.at)
        else:
            made = {"made_by_id": event.responsible_id, "opening_event_id": event.id, "created_at": event.at}
            replay.set(event, **made, closed_at=None)
    yield from replay.compare(rows)
