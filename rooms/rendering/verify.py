"""Rendering's tables, and the files in the store, against the events."""

import hashlib
from collections.abc import Iterator
from typing import Any

from loomworks.engagements.models import Engagement
from loomworks.record.events import ERASURE_KINDS
from loomworks.record.models import Event
from loomworks.record.replay import Problem, Replay, events_of
from rooms.rendering import events
from rooms.rendering.models import Composition, Render, RenderFile, RenderType, Share


def verify(engagement: Engagement) -> Iterator[Problem]:
    types = Replay("render type")
    for event in events_of(engagement, events.TYPE_DECLARED, events.TYPE_CHANGED):
        types.set(event, **event.data)
    yield from types.compare(RenderType.objects.filter(engagement=engagement).values())
    yield from _render_problems(engagement)
    yield from _composition_problems(engagement)
    yield from _share_problems(engagement)


def _render_problems(engagement: Engagement) -> Iterator[Problem]:
    renders, productions = Replay("render"), {}
    for event in events_of(engagement, events.REQUESTED, events.PRODUCED, events.SEEN, events.RETIRED):
        renders.set(event, **_columns_after(event))
        if event.kind == events.PRODUCED.name:
            productions[event.subject_id] = event
    yield from renders.compare(Render.objects.filter(engagement=engagement).values())
    last_erasure = max((event.position for event in events_of(engagement, *ERASURE_KINDS)), default=0)
    for render in Render.objects.filter(engagement=engagement).prefetch_related("files"):
        produced = productions.get(render.id)
        expected = produced.data["files"] if produced else {}
        if produced and render.erased and produced.position < last_erasure:
            expected = {}
        files = render.files.all()
        position = produced.position if produced else None
        if {each.format: each.sha256 for each in files} != expected:
            yield Problem(position, f"the files of render {render.id} differ from the record")
        for file in files:
            if _digest(file) != file.sha256:
                yield Problem(position, f"the stored {file.format} of render {render.id} is missing or changed")


def _columns_after(event: Event) -> dict[str, Any]:
    if event.kind == events.REQUESTED.name:
        asked_by = {"author_kind": event.actor_kind, "author_person_id": event.responsible_id}
        return {**event.data, **asked_by, "state": Render.State.PRODUCING, "seen_version": 0}
    if event.kind == events.PRODUCED.name:
        marks = {column: event.data.get(column, 0) for column in Render.MARK_COLUMNS}
        return {"state": Render.State.PRODUCED, "produced_at": event.at, **marks}
    if event.kind == events.SEEN.name:
        return {"seen_version": event.data["version"]}
    reason = event.text_ids["reason"]
    return {"state": Render.State.RETIRED, "retired_by_id": event.actor_id, "retired_reason_id": reason}


def _digest(file: RenderFile) -> str | None:
    try:
        with file.file.open("rb") as stored:
            return hashlib.sha256(stored.read()).hexdigest()
    except OSError:
        return None


def _composition_problems(engagement: Engagement) -> Iterator[Problem]:
    reviews = Replay("composition")
    for event in events_of(engagement, events.REVIEWED, events.ACCEPTED, events.SENT_BACK):
        if event.kind == events.REVIEWED.name:
            reviews.set(event, state=event.data["state"], render_id=event.data["render"])
        else:
            decided = {"decided_by_id": event.actor_id, "revision_id": event.data["revision"]}
            reviews.set(event, state=event.data["state"], **decided)
    finished = Composition.objects.filter(engagement=engagement).exclude(state=Composition.State.REVIEWING)
    yield from reviews.compare(finished.values())


def _share_problems(engagement: Engagement) -> Iterator[Problem]:
    shares = Replay("link")
    for event in events_of(engagement, events.SHARED, events.SHARE_REVOKED):
        if event.kind == events.SHARED.name:
            shares.set(event, **event.data, shared_by_id=event.actor_id, position=event.position, revoked_at=None)
        else:
            shares.set(event, revoked_at=event.at)
    yield from shares.compare(Share.objects.filter(engagement=engagement).values())
