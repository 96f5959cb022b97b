from collections.abc import Iterator

from django.db.models import Count, F, Max

from loomworks.engagements.models import Engagement
from loomworks.record.events import ERASURE_STEP
from loomworks.record.models import Event
from loomworks.record.replay import Problem, Replay, events_of
from rooms.memory import events, transitions
from rooms.memory.models import Assertion, AssertionVersion, Source, State, Tally, VersionStatus, context_digest
from rooms.memory.selectors import tally_of
from rooms.memory.staging import NOBODY

STATUS_COLUMNS = (
    *("state", "rationale_id", "display_number", "private_to_id"),
    *(f"{stage}_{column}" for stage in ("committed", "ended") for column in ("position", "at", "by_id")),
)
VERSION_COLUMNS = ("id", "assertion_id", "number", "text_id", "normative_force", "how", "position", "created_at")
AUTHOR_COLUMNS = ("author_kind", "author_person_id", "author_agent_id")
NOTE_COLUMNS = ("id", "display_number", "source_id", "internal", "review_by", "private_to_id")
MOVES = (events.HELD, events.REVISED, events.SENT, events.COMMITTED, events.DISCARDED, events.RETRACTED, events.LAPSED)
MARKS = (events.MARKED, events.MARK_INHERITED, events.REVIEW_SET, events.KEPT)
ENDINGS = {
    events.DISCARDED.name: State.DISCARDED,
    events.RETRACTED.name: State.RETRACTED,
    events.LAPSED.name: State.LAPSED,
}


def verify(engagement: Engagement) -> Iterator[Problem]:
    notes, versions = Replay("note"), Replay("note version")
    contexts: dict[str, tuple[str | None, int]] = {}
    rewritten: set[str] = set()
    for event in events_of(engagement, *MOVES, events.REVEALED, ERASURE_STEP):
        data = event.data
        if event.kind == ERASURE_STEP.name:
            rewritten.update(data["rewritten"])
            _replay_erasure(versions, event)
        elif event.kind == events.REVEALED.name:
            for note_id, version_id in data["notes"].items():
                notes.set(event, note_id, private_to_id=None)
                versions.set(event, version_id, private_to_id=None)
        elif event.kind in ENDINGS:
            rationale = event.text_ids.get("rationale")
            versions.set(
                event,
                data["version_id"],
                state=ENDINGS[event.kind],
                rationale_id=rationale,
                **_stage("ended", event),
            )
        elif event.kind == events.SENT.name:
            _replay_privacy(notes, versions, event, private=False)
        elif event.kind == events.COMMITTED.name:
            _replay_privacy(notes, versions, event, private=False)
            versions.set(event, data["version_id"], state=State.COMMITTED, **_stage("committed", event))
            if data["supersedes"]:
                versions.set(event, data["supersedes"], state=State.SUPERSEDED, **_stage("ended", event))
        else:
            notes.set(event, display_number=data["number"], source_id=data["source"])
            if event.kind == events.HELD.name:
                notes.set(event, internal=data["internal"], review_by=None)
            _replay_holding(versions, event)
            if "private" in data:  # The first release's events do not say.
                _replay_privacy(notes, versions, event, private=data["private"])
            contexts[data["version_id"]] = (data.get("context"), event.position)
    for event in events_of(engagement, *MARKS):
        notes.set(event, **{column: event.data[column] for column in ("internal", "review_by") if column in event.data})
    yield from notes.compare(Assertion.objects.filter(engagement=engagement).values(*NOTE_COLUMNS).iterator())
    yield from _source_problems(engagement)
    status = {column: F(f"status__{column}") for column in STATUS_COLUMNS}
    rows = AssertionVersion.objects.filter(engagement=engagement).values(*VERSION_COLUMNS, *AUTHOR_COLUMNS, **status)
    yield from versions.compare(rows.iterator())
    yield from _context_problems(engagement, contexts, rewritten)
    yield from _tally_problems(engagement)


def _replay_erasure(versions: Replay, event: Event) -> None:
    for state in (State.DISCARDED, State.RETRACTED):
        rationale = event.text_ids.get("rationale") if state == State.RETRACTED else None
        for version_id in event.data["ended"][state]:
            versions.set(event, version_id, state=state, rationale_id=rationale, **_stage("ended", event))


def _replay_privacy(notes: Replay, versions: Replay, event: Event, *, private: bool) -> None:
    speaker = (NOBODY if event.data.get("staged") else event.responsible_id) if private else None
    notes.set(event, private_to_id=speaker)
    versions.set(event, event.data["version_id"], private_to_id=speaker)


def _stage(stage: str, event: Event) -> dict[str, object]:
    return {f"{stage}_position": event.position, f"{stage}_at": event.at, f"{stage}_by_id": event.responsible_id}


def _context_problems(
    engagement: Engagement, contexts: dict[str, tuple[str | None, int]], rewritten: set[str]
) -> Iterator[Problem]:
    """A text that an erasure rewrote has lost the salt of its first digests."""
    unerased = AssertionVersion.objects.filter(engagement=engagement).exclude(text__salt="")
    rows = unerased.values_list(
        "id", "text", "text__salt", "assertion__source__name", "assertion__heading", "status__heading"
    )
    for version_id, text_id, salt, source, notes_heading, own in rows.iterator():
        heading = notes_heading if own is None else own
        digest, position = contexts.get(str(version_id), (None, 0))
        if (
            digest
            and str(text_id) not in rewritten
            and digest != context_digest(salt=salt, source=source, heading=heading)
        ):
            yield Problem(position, f"the heading or source name of note version {version_id} differs from the record")


def _replay_holding(versions: Replay, event: Event) -> None:
    data = event.data
    versions.set(
        event,
        data["version_id"],
        assertion_id=event.subject_id,
        number=data["version"],
        display_number=data["number"],
        text_id=event.text_ids["content"],
        normative_force=data["force"],
        how=data["how"],
        position=event.position,
        created_at=event.at,
        author_kind=event.actor_kind,
        author_person_id=event.responsible_id,
        author_agent_id=event.actor_id if event.session_id else None,
        state=State.HELD,
        committed_position=None,
        ended_position=None,
    )
    if data["replaces"]:
        versions.set(event, data["replaces"], state=State.REPLACED, **_stage("ended", event))


def _source_problems(engagement: Engagement) -> Iterator[Problem]:
    marks = {event.subject_id: event for event in events_of(engagement, events.SOURCE_MARKED)}
    for source_id, internal in Source.objects.filter(engagement=engagement).values_list("id", "internal"):
        mark = marks.get(source_id)
        if internal != (mark.data["internal"] if mark else False):
            yield Problem(
                mark.position if mark else None, f"the internal mark of source {source_id} differs from the record"
            )


def _tally_problems(engagement: Engagement) -> Iterator[Problem]:
    kept, counted = tally_of(engagement), Tally()
    statuses = VersionStatus.objects.filter(engagement=engagement)
    for state, rows in statuses.filter(private_to=None).values_list("state").annotate(Count("id")):
        transitions.count(counted, state, rows)
    counted.last_number = statuses.aggregate(last=Max("display_number", default=0))["last"]
    for column in ("last_number", *dict.fromkeys(transitions.TALLY_COLUMN.values())):
        if getattr(kept, column) != getattr(counted, column):
            yield Problem(None, f"Memory's tally of {column} differs from its notes")
