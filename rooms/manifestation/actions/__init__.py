"""Previewing and deriving."""

from uuid import UUID

from django.db.models import Max
from django.urls import reverse
from django.utils import timezone

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.jobs.actions import enqueue
from loomworks.record.access import Right, live_memberships, writing
from loomworks.record.log import append_event, new_text
from loomworks.record.models import Event
from rooms.manifestation import events
from rooms.manifestation.models import Grouping, Manifestation, Placement
from rooms.manifestation.selectors import (
    arranged_preview,
    deriving_now,
    get_manifestation,
    is_current,
    latest_manifestation,
    manifestations_of,
    previews_of,
)
from rooms.manifestation.selectors.material import labels_digest, placements_digest
from rooms.memory.selectors import tally_of

JOB = "derive_manifestation"


def request_manifestation(
    *, engagement: Engagement, actor: ActorRef, afresh: bool = False, grouping: str = ""
) -> Manifestation:
    """Derive in one step, keeping whatever this person arranged in a preview.

    Asking again while the same snapshot is being derived gives that one.
    """
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        manifestation = _new(engagement, actor, Manifestation.State.DERIVING, afresh, grouping)
        running = deriving_now(engagement)
        arranged = None if afresh or grouping else arranged_preview(engagement, actor.responsible)
        if running and _is_the_same(running, manifestation, arranged):
            return running
        cause = _number(manifestation, actor)
        _queue(manifestation, cause, f"Deriving snapshot {manifestation.address}", arranged)
    return manifestation


def current_manifestation(*, engagement: Engagement, actor: ActorRef) -> Manifestation:
    """The latest snapshot if nothing has moved or been rearranged since, or else a new one, still deriving."""
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        latest = latest_manifestation(engagement)
        if latest and is_current(latest) and not arranged_preview(engagement, actor.responsible):
            return latest
        return request_manifestation(engagement=engagement, actor=actor)


def request_preview(
    *, engagement: Engagement, actor: ActorRef, afresh: bool = False, grouping: str = ""
) -> Manifestation:
    """Replaces this person's earlier preview, keeping how they arranged it. Nothing enters the record."""
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        preview = _new(engagement, actor, Manifestation.State.PREVIEWING, afresh, grouping)
        mine = previews_of(engagement).filter(requested_by=actor.responsible)
        arranged = None if afresh or grouping else arranged_preview(engagement, actor.responsible)
        for earlier in mine.exclude(id=arranged.id) if arranged else mine:
            delete_preview(earlier)
        # With no event of its own, the work rests on the one that made this person a member.
        membership = live_memberships(actor.responsible).get(engagement=engagement)
        cause = Event.objects.filter(subject_id=membership.id).latest("position")
        cause.responsible = actor.responsible
        _queue(preview, cause, "Preparing a preview", arranged)
    return preview


def derive_preview(*, engagement: Engagement, actor: ActorRef, preview_id: UUID, version: int) -> Manifestation:
    """Save exactly what was previewed. Repeating it changes nothing."""
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        preview = get_manifestation(engagement=engagement, manifestation_id=preview_id)
        if preview.state == Manifestation.State.READY:
            return preview
        refuse_unless_preview(preview)
        if preview.version != version:
            raise Conflict("The preview was rearranged after you saw it. Look at it again.", code="stale_version")
        if not is_current(preview):
            detail = (
                "Memory has changed since this preview. Refresh it: the arrangement is kept, and new notes are added."
            )
            raise Conflict(detail, code="stale_preview")
        preview.groups.filter(note_count=0).delete()
        preview.group_count = preview.groups.count()
        preview.previous = latest_manifestation(engagement)
        preview.created_at, preview.requested_by = timezone.now(), actor.responsible
        _number(preview, actor)
        record_derived(preview, actor)
    return preview


def discard_preview(*, engagement: Engagement, actor: ActorRef, preview_id: UUID) -> None:
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        preview = get_manifestation(engagement=engagement, manifestation_id=preview_id)
        if preview.number:
            raise Conflict(f"{preview} is a saved snapshot, and is kept.", code="wrong_state")
        delete_preview(preview)


def delete_preview(preview: Manifestation) -> None:
    Placement.objects.filter(manifestation=preview).delete()
    preview.delete()


def refuse_unless_preview(manifestation: Manifestation) -> None:
    if manifestation.number:
        raise Conflict(f"Snapshot {manifestation} cannot change. Start a new preview.", code="wrong_state")
    if manifestation.state != Manifestation.State.PREVIEW:
        raise Conflict("The preview is not ready yet.", code="wrong_state")


def record_derived(manifestation: Manifestation, actor: ActorRef) -> None:
    """The caller holds the project's lock."""
    engagement = manifestation.engagement
    seal = new_text(engagement, labels_digest(manifestation))
    data = {
        "number": manifestation.number,
        "notes": manifestation.note_count,
        "method": manifestation.method,
        "placements": placements_digest(manifestation),
    }
    append_event(
        engagement=engagement,
        actor=actor,
        kind=events.DERIVED,
        subject_id=manifestation.id,
        data=data,
        texts={"seal": seal},
    )
    manifestation.state, manifestation.seal = Manifestation.State.READY, seal
    manifestation.save()


def snapshot_url(manifestation: Manifestation) -> str:
    return reverse("manifestation:detail", args=[manifestation.engagement_id, manifestation.id])


def _new(engagement: Engagement, actor: ActorRef, state: str, afresh: bool, grouping: str) -> Manifestation:
    if grouping not in ("", *Grouping.values):
        raise Invalid(f"The grouping must be one of: {', '.join(Grouping.values)}.")
    tally = tally_of(engagement)
    if not tally.saved:
        waiting = " Confirm some of the held ones first." if tally.held else " Add some in Memory first."
        raise Conflict(f"There are no saved notes to organise.{waiting}", code="no_notes")
    return Manifestation(
        engagement=engagement,
        state=state,
        position=tally.position,
        previous=latest_manifestation(engagement),
        afresh=afresh or bool(grouping),
        grouping=grouping,
        requested_by=actor.responsible,
    )


def _number(manifestation: Manifestation, actor: ActorRef) -> Event:
    engagement = manifestation.engagement
    manifestation.number = manifestations_of(engagement).aggregate(last=Max("number", default=0))["last"] + 1
    data = {"number": manifestation.number, "position": manifestation.position}
    return append_event(
        engagement=engagement, actor=actor, kind=events.REQUESTED, subject_id=manifestation.id, data=data
    )


def _is_the_same(running: Manifestation, asked: Manifestation, arranged: Manifestation | None) -> bool:
    if arranged and not (running.job and running.job.payload == _payload(arranged)):
        return False
    return (running.position, running.afresh, running.grouping) == (asked.position, asked.afresh, asked.grouping)


def _payload(arranged: Manifestation | None) -> dict[str, str]:
    return {"arranged_preview": str(arranged.id)} if arranged else {}


def _queue(manifestation: Manifestation, cause: Event, label: str, arranged: Manifestation | None) -> None:
    url, payload = snapshot_url(manifestation), _payload(arranged)
    manifestation.job = enqueue(
        kind=JOB, cause=cause, label=label, subject_id=manifestation.id, url=url, payload=payload
    )
    manifestation.save()
