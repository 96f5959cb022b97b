"""Asking for drafts."""

from datetime import date, datetime, time
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Max, Q, QuerySet
from django.urls import reverse
from django.utils import timezone

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.jobs.actions import enqueue
from loomworks.record.access import Right, writing
from loomworks.record.log import append_event, new_text
from loomworks.record.models import Event
from loomworks.text import clean_line, clean_text
from rooms.manifestation.actions import current_manifestation
from rooms.manifestation.models import FAILED, Manifestation
from rooms.manifestation.selectors import deriving_now, get_manifestation, latest_manifestation
from rooms.shaping import events
from rooms.shaping.actions.builtin import declare_default_types
from rooms.shaping.actions.periods import PERIOD_LIMIT, read_period
from rooms.shaping.composing.builtin import AGENDA, STATUS_REPORT
from rooms.shaping.composing.parts import Period
from rooms.shaping.models import ABOUT_LIMIT, Shape, Shaping
from rooms.shaping.selectors import get_shape, get_shape_type, get_shaping, shapes_of, shapings_of

FEEDBACK_LIMIT = 4_000
EARLIEST, LATEST = date(1900, 1, 1), date(2200, 1, 1)


def request_shape(
    *,
    engagement: Engagement,
    actor: ActorRef,
    shape_type: str = "",
    shaping_id: UUID | None = None,
    manifestation_id: UUID | None = None,
    derive: bool = True,
    about: str = "",
    period: str = "",
    since: date | None = None,
    until: date | None = None,
) -> Shape:
    """Draft a type (by its key) or a shaping. `period` is in everyday words, in place of `since` and `until`.

    Unless a snapshot is named or `derive` is off, one is derived on the way if there is none or Memory has moved.
    """
    about = clean_line(about, name="The subject", limit=ABOUT_LIMIT, required=False)
    if period := clean_line(period, name="The period", limit=PERIOD_LIMIT, required=False):
        if since or until:
            raise Invalid("Give the period in words or as since and until, and not both.")
        since, until = read_period(period, today=timezone.localdate(timezone=ZoneInfo(actor.responsible.time_zone)))
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        declare_default_types(engagement=engagement, actor=actor)
        shaping = _shaping(engagement, shape_type, shaping_id)
        alike = shaping.shapes.filter(about__iexact=about, until=until).order_by("-number")
        earlier = alike.filter(state__in=(Shape.State.PENDING, Shape.State.CONFIRMED))
        days = _chosen_period(engagement, actor, since, until)
        # What a person wrote about one subject or period does not belong in a document on another.
        follows = earlier.filter(since=since).first()
        if shaping.shape_type.built_in_key == STATUS_REPORT:
            if not (since or until):
                days = _period_after(_last_sent(earlier), actor)
            same = {name: days.get(name) for name in ("since", "since_position")}
            follows = earlier.filter(**same, state=Shape.State.PENDING).first()
        manifestation = _manifestation(engagement, actor, manifestation_id, derive)
        return _request(shaping, manifestation, actor, follows=follows, about=about, **days)


def request_revision(
    *, engagement: Engagement, actor: ActorRef, shape_id: UUID, feedback: str = "", derive: bool = False
) -> Shape:
    """A new draft that carries this one's edits; this one is left as it is. With `derive`, it is on today's Memory."""
    feedback = clean_text(feedback, name="The feedback", limit=FEEDBACK_LIMIT, required=False)
    with writing(engagement=engagement, actor=actor, right=Right.WORK):
        earlier = get_shape(engagement=engagement, shape_id=shape_id)
        if not earlier.is_drafted:
            raise Conflict(
                f"Draft {earlier.address} has not been written, so it cannot be revised.", code="wrong_state"
            )
        return _request(
            earlier.shaping,
            _manifestation(engagement, actor, None, derive),
            actor,
            follows=earlier,
            is_revision=True,
            feedback=new_text(engagement, feedback) if feedback else None,
            about=earlier.about,
            since=earlier.since,
            until=earlier.until,
            since_position=earlier.since_position,
            since_chosen=earlier.since_chosen,
        )


def draft_url(shape: Shape) -> str:
    return reverse("shaping:shape", args=[shape.engagement_id, shape.id])


def _shaping(engagement: Engagement, shape_type: str, shaping_id: UUID | None) -> Shaping:
    if shaping_id:
        shaping = get_shaping(engagement=engagement, shaping_id=shaping_id)
        if shaping.hidden:
            raise Conflict(f"The shaping “{shaping}” is hidden. Restore it to draft with it.", code="hidden")
        return shaping
    of_type = shapings_of(engagement).filter(shape_type=get_shape_type(engagement=engagement, key=shape_type))
    return of_type.order_by("hidden", "-is_default", "created_at")[0]


def _manifestation(
    engagement: Engagement, actor: ActorRef, manifestation_id: UUID | None, derive: bool
) -> Manifestation:
    if manifestation_id:
        named = get_manifestation(engagement=engagement, manifestation_id=manifestation_id)
        if not named.number or named.status == FAILED:
            raise Conflict("That snapshot has not been derived.", code="no_snapshot")
        return named
    if derive:
        return current_manifestation(engagement=engagement, actor=actor)
    known = [each for each in (deriving_now(engagement), latest_manifestation(engagement)) if each]
    if not known:
        raise Conflict("There is no snapshot to draft from. Derive one in Manifestation first.", code="no_snapshot")
    return max(known, key=lambda each: each.number or 0)


def _chosen_period(engagement: Engagement, actor: ActorRef, since: date | None, until: date | None) -> dict[str, Any]:
    zone = ZoneInfo(actor.responsible.time_zone)
    if since and not EARLIEST <= since <= timezone.localdate(timezone=zone):
        raise Invalid("Choose a date between 1900 and today for the period to start from.")
    if until and not (since or EARLIEST) <= until <= LATEST:
        raise Invalid("The period must end on or after its first day, and between 1900 and 2200.")
    position = None
    if since:
        before = Event.objects.filter(engagement=engagement, at__lt=datetime.combine(since, time.min, zone))
        position = before.order_by("-at", "-position").values_list("position", flat=True).first()
    return {"since": since, "until": until, "since_position": position or 0, "since_chosen": bool(since)}


def _last_sent(reports: QuerySet[Shape]) -> Shape | None:
    """One whose artifacts were all retired told nobody anything."""
    confirmed = reports.filter(state=Shape.State.CONFIRMED)
    return confirmed.filter(Q(renders=None) | Q(renders__retired_by=None)).first()


def _period_after(report: Shape | None, actor: ActorRef) -> dict[str, Any]:
    if report is None:
        return {"since_position": 0}
    snapshot, zone = report.manifestation, ZoneInfo(actor.responsible.time_zone)
    return {"since": snapshot.created_at.astimezone(zone).date(), "since_position": snapshot.position}


def _title(shaping: Shaping, details: dict[str, Any]) -> str:
    """An agenda's period says only how far back it looks."""
    about, period = details.get("about") or "", Period(details.get("since"), details.get("until"))
    about = about[0].upper() + about[1:] if about.partition(" ")[0].islower() else about
    days = f", {period.label}" if period and shaping.shape_type.built_in_key != AGENDA else ""
    return f"{about or shaping.engagement.name}: {shaping.name}"[: 300 - len(days)] + days


def _request(shaping: Shaping, manifestation: Manifestation, actor: ActorRef, **details: Any) -> Shape:
    engagement = shaping.engagement
    shape = Shape(
        engagement=engagement,
        number=shapes_of(engagement).aggregate(last=Max("number", default=0))["last"] + 1,
        title=shaping.title or _title(shaping, details),
        shape_type=shaping.shape_type,
        shaping=shaping,
        shaping_version=shaping.version,
        manifestation=manifestation,
        outside_reader=shaping.for_outside_reader,
        requested_by=actor.responsible,
        **details,
    )
    if shape.follows and shape.follows.titled_by_id:
        shape.title, shape.titled_by_id = shape.follows.title, shape.follows.titled_by_id
    data = {
        "number": shape.number,
        "type": shape.shape_type_id,
        "shaping": shaping.id,
        "manifestation": manifestation.id,
    }
    cause = append_event(
        engagement=engagement,
        actor=actor,
        kind=events.REQUESTED,
        subject_id=shape.id,
        data=data | {"follows": shape.follows_id, "since": shape.since, "until": shape.until},
        texts={"feedback": shape.feedback} if shape.feedback else {},
    )
    label = f"Drafting {shape.address}, {shaping.name}"
    shape.job = enqueue(kind="produce_shape", cause=cause, label=label, subject_id=shape.id, url=draft_url(shape))
    shape.save()
    return shape
