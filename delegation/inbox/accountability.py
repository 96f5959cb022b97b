"""The record, read as who did what, on whose authority and through which door."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from delegation.inbox.particulars import particulars_of
from loomworks.accounts.actors import UNSESSIONED_ACTION_ID, ActorKind
from loomworks.engagements.models import Engagement
from loomworks.record.models import AgentIdentity, AgentSession, Event

MODE_WORDS = {"per_action": "with their approval", "pre_authorized": "given in advance"}
BASIS_WORDS: dict[str, str] = {
    AgentSession.Basis.JOB: "Work started by",
    AgentSession.Basis.CREDENTIAL: "A credential issued by",
    AgentSession.Basis.ADDRESS: "A mail address made by",
}


@dataclass(frozen=True)
class Act:
    event: Event
    who: str
    authority: str
    authorised_at: int | None  # The position of the event that allowed an agent's session.
    about: str = ""  # The member and role, the agent, or what was erased and why.

    @property
    def is_unsessioned(self) -> bool:
        return self.event.session_id == UNSESSIONED_ACTION_ID


@dataclass(frozen=True)
class ExplainedEvents:
    """Events for a pager, explained one page at a time."""

    events: QuerySet[Event]

    def __len__(self) -> int:
        return self.events.count()

    def __getitem__(self, page: slice) -> list[Act]:
        return explain(list(self.events[page]))


def filtered_events(
    *,
    engagement: Engagement,
    kind: str = "",
    actor_kind: str = "",
    channel: str = "",
    responsible: UUID | str | None = None,
    agent: UUID | str | None = None,
    position: int | None = None,
    since: date | None = None,
    until: date | None = None,
    unsessioned: bool = False,
) -> QuerySet[Event]:
    """Newest first. Days are the reader's own."""
    zone = timezone.get_current_timezone()
    lookups: dict[str, Any] = {
        "kind": kind,
        "actor_kind": actor_kind,
        "channel": channel,
        "responsible_id": responsible,
        "actor_id": agent,
        "position": position,
        "at__gte": since and datetime.combine(_within_calendar(since), time.min, zone),
        "at__lte": until and datetime.combine(_within_calendar(until), time.max, zone),
        "session_id": unsessioned and UNSESSIONED_ACTION_ID,
    }
    events = Event.objects.filter(engagement=engagement, **{name: value for name, value in lookups.items() if value})
    return events.select_related("responsible").order_by("-position")


def _within_calendar(day: date) -> date:
    """The calendar's first and last days overflow when they are moved to UTC."""
    return min(max(day, date(2, 1, 1)), date(9998, 1, 1))


def count_unsessioned(*, engagement: Engagement) -> int:
    return filtered_events(engagement=engagement, unsessioned=True).count()


def explain(events: Sequence[Event]) -> list[Act]:
    by_agents = [event for event in events if event.actor_kind == ActorKind.AGENT]
    agents = AgentIdentity.objects.in_bulk({event.actor_id for event in by_agents})
    session_ids = {event.session_id for event in by_agents} - {UNSESSIONED_ACTION_ID}
    sessions = AgentSession.objects.select_related("authorised_by").in_bulk(session_ids)
    acts = (_explain(event, agents.get(event.actor_id), sessions.get(event.session_id)) for event in events)
    about = particulars_of(events)
    return [replace(act, about=about.get(act.event.id, "")) for act in acts]


def _explain(event: Event, agent: AgentIdentity | None, session: AgentSession | None) -> Act:
    person = event.responsible.name if event.responsible else ""
    if event.actor_kind == ActorKind.PERSON:
        return Act(event, person, "Their own", None)
    if event.actor_kind == ActorKind.SYSTEM:
        return Act(event, "Loomworks", "The server's", None)
    if event.actor_kind == ActorKind.COMPANION:
        mode = MODE_WORDS.get(event.authority.get("terms", {}).get("mode"))
        return Act(event, "The Companion", f"{person}'s permission, {mode}" if mode else f"What {person} said", None)
    name = agent.name if agent else "An unknown agent"
    if event.session_id == UNSESSIONED_ACTION_ID:
        return Act(event, name, f"None of ours; brought in by {person}", None)
    if session is None:
        return Act(event, name, f"{person}'s, but the session is missing", None)
    return Act(event, name, f"{BASIS_WORDS[session.basis]} {person}", session.authorised_by.position)
