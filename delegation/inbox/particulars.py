"""Whom or what an act concerned, for acts whose kind alone does not say: members, credentials and erasure."""

from collections.abc import Sequence
from uuid import UUID

from delegation.agents.models import Credential
from loomworks.engagements.models import Designation, Membership
from loomworks.record.events import ERASED, ERASURE_STEP
from loomworks.record.models import Event, Text
from loomworks.teams import events as team_events
from loomworks.teams.models import Invitation
from loomworks.text import counted
from rooms.memory.models import Assertion

ROLES = dict(Designation.choices)


def particulars_of(events: Sequence[Event]) -> dict[UUID, str]:
    """By event id, in a few queries for a whole page."""
    found: dict[UUID, str] = {}
    for prefix, describe in DESCRIBERS.items():
        if chosen := [event for event in events if event.kind.startswith(prefix)]:
            found |= describe(chosen)
    return found


def _subjects(events: list[Event]) -> dict[str, set[UUID]]:
    """An imported event could name another project's row."""
    return {"id__in": {each.subject_id for each in events}, "engagement__in": {each.engagement_id for each in events}}


def _members(events: list[Event]) -> dict[UUID, str]:
    members = {each.id: each for each in Membership.objects.filter(**_subjects(events)).select_related("person")}
    found = {}
    for event in events:
        if member := members.get(event.subject_id):
            role = ROLES.get(event.data.get("designation", member.designation))
            is_change = event.kind == team_events.MEMBER_REDESIGNATED.name
            change = f"from {ROLES.get(event.data.get('was', ''))} to " if is_change else ""
            found[event.id] = f"{member.person.name}, {change}{role}"
    return found


def _invitations(events: list[Event]) -> dict[UUID, str]:
    roles = dict(Invitation.objects.filter(**_subjects(events)).values_list("id", "designation"))
    named = {event.id: event.data.get("designation") or roles.get(event.subject_id) for event in events}
    return {event_id: f"As {ROLES[role]}" for event_id, role in named.items() if role in ROLES}


def _credentials(events: list[Event]) -> dict[UUID, str]:
    names = dict(Credential.objects.filter(**_subjects(events)).values_list("id", "agent__name"))
    return {event.id: names[event.subject_id] for event in events if event.subject_id in names}


def _erasures(events: list[Event]) -> dict[UUID, str]:
    numbers = dict(Assertion.objects.filter(**_subjects(events)).values_list("id", "display_number"))
    reasons = Text.objects.in_bulk([event.text_ids["reason"] for event in events if "reason" in event.text_ids])
    found = {}
    for event in events:
        if event.kind == ERASURE_STEP.name:
            counts = {"text": len(event.data["texts"]) + len(event.data["rewritten"]), "file": len(event.data["files"])}
            found[event.id] = ", ".join(counted(count, noun) for noun, count in counts.items() if count)
        elif event.kind == ERASED.name and "reason" in event.text_ids:
            what = {
                "assertion": f"Note #{numbers[event.subject_id]}" if event.subject_id in numbers else "A note",
                "source": f"A source with {counted(event.data['notes'], 'note')}",
            }.get(event.data["what"], "The whole project")
            found[event.id] = f"{what}. Reason: {reasons[UUID(event.text_ids['reason'])]}"
    return found


DESCRIBERS = {"membership.": _members, "invitation.": _invitations, "credential.": _credentials, "record.": _erasures}
