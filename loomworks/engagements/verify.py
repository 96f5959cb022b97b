from collections.abc import Iterator
from typing import Any

from loomworks.engagements import events
from loomworks.engagements.models import Engagement, Membership
from loomworks.record.models import Text
from loomworks.record.replay import Problem, Replay, events_of


def verify(engagement: Engagement) -> Iterator[Problem]:
    project, members = Replay("project"), Replay("membership")
    for event in events_of(engagement, events.CREATED, events.RENAMED, events.STATE_CHANGED):
        if "state" in event.data:
            project.set(event, state=event.data["state"])
        if "name" in event.text_ids:
            project.set(
                event, name=Text.objects.filter(id=event.text_ids["name"]).values_list("body", flat=True).first()
            )
    if not engagement.erased_at:
        yield from project.compare(Engagement.objects.filter(id=engagement.id).values("id", "state", "name"))

    for event in events_of(engagement, events.MEMBER_JOINED, events.MEMBER_REDESIGNATED, events.MEMBER_LEFT):
        if event.kind == events.MEMBER_JOINED.name:
            members.set(event, person_id=event.data["person"], designation=event.data["designation"], live=True)
        elif event.kind == events.MEMBER_LEFT.name:
            members.set(event, live=False)
        else:
            members.set(event, designation=event.data["designation"])
    rows: Any = Membership.objects.filter(engagement=engagement).values("id", "person_id", "designation", "ended_at")
    yield from members.compare({**row, "live": row["ended_at"] is None} for row in rows)
