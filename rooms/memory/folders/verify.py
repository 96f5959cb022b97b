from collections.abc import Iterator

from loomworks.engagements.models import Engagement
from loomworks.record.replay import Problem, Replay, events_of
from rooms.memory.folders import events
from rooms.memory.folders.models import SyncedFile


def verify(engagement: Engagement) -> Iterator[Problem]:
    replay = Replay("synced file")
    for event in events_of(engagement, *events.KINDS):
        replay.set(event, **event.data)
    yield from replay.compare(SyncedFile.objects.filter(engagement=engagement).values())
