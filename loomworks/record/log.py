"""The one way into the record. docs/record.md describes the format."""

import hashlib
import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any
from uuid import UUID, uuid4

from django.db import connection
from django.utils import timezone

from loomworks.accounts.actors import ActorRef, require_person
from loomworks.engagements.models import Engagement
from loomworks.record.models import Event, Text
from loomworks.record.vocabulary import EventKind

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Entry:
    kind: EventKind
    subject_id: UUID
    data: Mapping[str, Any] = field(default_factory=dict)  # Ids, numbers and fixed words: it can never be erased.
    texts: Mapping[str, Text] = field(default_factory=dict)


def new_text(engagement: Engagement, body: str) -> Text:
    """Unsaved: the event that names it saves it."""
    return Text(engagement_id=engagement.id, body=body, salt=secrets.token_hex(16))


def lock_engagement(engagement: Engagement) -> None:
    """Take the project's lock until the transaction ends, and refresh its head. Lock several in id order."""
    if not connection.in_atomic_block:
        raise RuntimeError("The record is written only inside a transaction.")
    locked = Engagement.objects.select_for_update(no_key=True).filter(id=engagement.id)
    head = locked.values_list("position", "head_hash", "last_event_at").get()
    engagement.position, engagement.head_hash, engagement.last_event_at = head


def append_event(
    *,
    engagement: Engagement,
    actor: ActorRef,
    kind: EventKind,
    subject_id: UUID,
    data: Mapping[str, Any] | None = None,
    texts: Mapping[str, Text] | None = None,
) -> Event:
    entry = Entry(kind, subject_id, data or {}, texts or {})
    return append_events(engagement=engagement, actor=actor, entries=[entry])[0]


def append_events(*, engagement: Engagement, actor: ActorRef, entries: Sequence[Entry]) -> list[Event]:
    if not entries:
        return []
    if any(entry.kind.human_only for entry in entries):
        require_person(actor)
    lock_engagement(engagement)
    # Machines' clocks differ, and reading "as of" a time needs it never to run backwards.
    now = max(timezone.now(), engagement.last_event_at)
    events = []
    for entry in entries:
        events.append(_next_event(engagement, actor, entry, now))
        engagement.position, engagement.head_hash = events[-1].position, events[-1].hash
    engagement.last_event_at = now
    unsaved = {text.id: text for entry in entries for text in entry.texts.values() if text._state.adding}
    Text.objects.bulk_create(unsaved.values())
    Event.objects.bulk_create(events)
    Engagement.objects.filter(id=engagement.id).update(
        position=engagement.position, head_hash=engagement.head_hash, last_event_at=now
    )
    return events


def hash_body(body: str) -> str:
    return hashlib.sha256(body.encode()).hexdigest()


def _next_event(engagement: Engagement, actor: ActorRef, entry: Entry, now: datetime) -> Event:
    event = Event(
        id=uuid4(),
        engagement_id=engagement.id,
        position=engagement.position + 1,
        kind=entry.kind.name,
        at=now,
        channel=actor.channel,
        actor_kind=actor.kind,
        actor_id=actor.id,
        session_id=actor.session_id,
        responsible=actor.person,
        subject_id=entry.subject_id,
    )
    content = {
        "format": FORMAT_VERSION,
        "id": event.id,
        "engagement": engagement.id,
        "position": event.position,
        "previous": engagement.head_hash,
        "kind": event.kind,
        "at": now,
        "channel": actor.channel,
        "actor": {
            "kind": actor.kind,
            "id": actor.id,
            "session": actor.session_id,
            "responsible": event.responsible_id,
            "authority": actor.authority,
        },
        "subject": entry.subject_id,
        "data": entry.data,
        "texts": {name: {"id": text.id, "digest": text.digest} for name, text in entry.texts.items()},
    }
    event.body = json.dumps(content, sort_keys=True, separators=(",", ":"), allow_nan=False, default=as_json)
    event.hash = hash_body(event.body)
    return event


def as_json(value: object) -> str:
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, date):
        return value.isoformat()
    raise TypeError(f"An event cannot hold a {type(value).__name__}.")
