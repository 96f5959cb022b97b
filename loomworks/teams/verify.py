from collections.abc import Iterator
from typing import Any

from loomworks.engagements.models import Engagement, Membership
from loomworks.record.models import Text
from loomworks.record.replay import Problem, Replay, events_of
from loomworks.teams import events
from loomworks.teams.models import Invitation


def verify(engagement: Engagement) -> Iterator[Problem]:
    for part in (_project, _members, _invitations):
        yield from part(engagement)


def _project(engagement: Engagement) -> Iterator[Problem]:
    project = Replay("project")
    for event in events_of(engagement, events.CREATED, events.RENAMED, events.STATE_CHANGED):
        if "state" in event.data:
            project.set(event, state=event.data["state"])
        if "name" in event.text_ids:
            project.set(
                event, name=Text.objects.filter(id=event.text_ids["name"]).values_list("body", flat=True).first()
            )
    if not engagement.erased_at:
        yield from project.compare(Engagement.objects.filter(id=engagement.id).values("id", "state", "name"))


def _members(engagement: Engagement) -> Iterator[Problem]:
    members = Replay("membership")
    for event in events_of(engagement, events.MEMBER_JOINED, events.MEMBER_REDESIGNATED, events.MEMBER_LEFT):
        if event.kind == events.MEMBER_JOINED.name:
            members.set(event, person_id=event.data["person"], designation=event.data["designation"], live=True)
        elif event.kind == events.MEMBER_LEFT.name:
            members.set(event, live=False)
        else:
            members.set(event, designation=event.data["designation"])
    rows: Any = Membership.objects.filter(engagement=engagement).values("id", "person_id", "designation", "ended_at")
    yield from members.compare({**row, "live": row["ended_at"] is None} for row in rows)


def _invitations(engagement: Engagement) -> Iterator[Problem]:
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
