"""What the Companion can be allowed to do. `plan` pins and words the work for its card; `dispatch` starts just that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.utils.dateparse import parse_date

from delegation.grants.models import ApprovalCard
from delegation.grants.terms import Capability
from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.jobs.models import Job
from loomworks.language.dates import long_date
from rooms.manifestation.actions import request_manifestation
from rooms.manifestation.models import FAILED, Manifestation
from rooms.manifestation.selectors import deriving_now, is_current, latest_manifestation
from rooms.memory.selectors import tally_of
from rooms.rendering.actions import request_renders
from rooms.rendering.models import Render
from rooms.rendering.selectors import NOT_RETIRED, renders_of, types_to_produce
from rooms.shaping.actions import request_revision, request_shape
from rooms.shaping.models import Shape
from rooms.shaping.selectors import get_shape, get_shape_type, shapes_of

DERIVE_STEP = "Take a new snapshot of the saved notes."
PERIOD = {"since": "from", "until": "up to"}
Arguments = Mapping[str, Any]


@dataclass(frozen=True)
class Plan:
    steps: list[str]
    arguments: Arguments  # Plain JSON, and no words of people's: it goes into an event.
    shape_type: str = ""
    notice: str = ""


@dataclass(frozen=True)
class Entry:
    per_action_only: bool
    room: str  # Where a person does it themself.
    plan: Callable[[Engagement, Arguments], Plan]
    dispatch: Callable[[ApprovalCard, ActorRef], Job | None]


def _plan_snapshot(engagement: Engagement, arguments: Arguments) -> Plan:
    _refuse_without_notes(engagement)
    return Plan([DERIVE_STEP], {})


def _dispatch_snapshot(card: ApprovalCard, companion: ActorRef) -> Job | None:
    return request_manifestation(engagement=card.engagement, actor=companion).job


def _plan_draft(engagement: Engagement, arguments: Arguments) -> Plan:
    shape_type = get_shape_type(engagement=engagement, key=arguments.get("shape_type", ""))
    days = {end: arguments[end] for end in PERIOD if arguments.get(end)}
    period = "".join(f" {PERIOD[end]} {long_date(day)}" for end, day in days.items())
    work = f"Draft “{shape_type.name}”" + (f", covering the days{period}," if period else "")
    return _from_snapshot(engagement, work, {end: day.isoformat() for end, day in days.items()}, shape_type.key)


def _dispatch_draft(card: ApprovalCard, companion: ActorRef) -> Job | None:
    pinned = card.arguments["manifestation"]
    return request_shape(
        engagement=card.engagement,
        actor=companion,
        shape_type=card.arguments["shape_type"],
        about=str(card.instruction or ""),
        since=parse_date(card.arguments.get("since", "")),
        until=parse_date(card.arguments.get("until", "")),
        manifestation_id=pinned and UUID(pinned),
        derive=pinned is None,
    ).job


def _plan_revision(engagement: Engagement, arguments: Arguments) -> Plan:
    shape = _named_shape(
        engagement, arguments, (Shape.State.PENDING, Shape.State.CONFIRMED), "There is no draft to revise."
    )
    if not shape.is_drafted:
        raise Conflict(f"Draft {shape.address} has not been written, so it cannot be revised.", code="wrong_state")
    return _from_snapshot(
        engagement, f"Write a new draft that revises {_name(shape)}", _pin(shape), shape.shape_type.key
    )


def _dispatch_revision(card: ApprovalCard, companion: ActorRef) -> Job | None:
    pinned, newest = card.arguments["manifestation"], _newest_snapshot(card.engagement)
    if pinned and newest and pinned != str(newest.id):
        raise _moved_on(f"Snapshot {newest} was taken")
    return request_revision(
        engagement=card.engagement,
        actor=companion,
        shape_id=_pinned_shape(card).id,
        feedback=str(card.instruction or ""),
        derive=pinned is None,
    ).job


def _plan_render(engagement: Engagement, arguments: Arguments) -> Plan:
    rule = "Only a draft that a person has confirmed can be rendered."
    shape = _named_shape(engagement, arguments, (Shape.State.CONFIRMED,), f"There is no specification yet. {rule}")
    if shape.state != Shape.State.CONFIRMED:
        raise Conflict(f"Draft {shape.address} is {shape.status_label}. {rule}", code="wrong_state")
    missing = " and ".join(f"“{name}”" for name in _artifacts_missing(shape))
    return Plan([f"Render {missing} from specification {_name(shape)}."], _pin(shape), shape.shape_type.key)


def _dispatch_render(card: ApprovalCard, companion: ActorRef) -> Job | None:
    shape = _pinned_shape(card)
    _artifacts_missing(shape)
    renders = request_renders(engagement=card.engagement, actor=companion, shape_id=shape.id)
    return [render.job for render in renders if render.state == Render.State.PRODUCING][-1]


def _artifacts_missing(shape: Shape) -> list[str]:
    """The kinds of artifact that rendering would make. With none it refuses: no card promises idle work."""
    standing = renders_of(shape.engagement).filter(NOT_RETIRED, shape=shape)
    made = {render.render_type_id for render in standing if render.status != FAILED}
    if missing := [kind.name for kind in types_to_produce(shape) if kind.id not in made]:
        return missing
    why = "is already rendered, or being rendered" if made else "has no kind of artifact switched on"
    raise Conflict(f"Specification {shape.address} {why}. See the Rendering room.", code="nothing_to_render")


def _from_snapshot(engagement: Engagement, work: str, arguments: Arguments, shape_type: str) -> Plan:
    snapshot = _newest_snapshot(engagement)
    if snapshot and is_current(snapshot):
        return Plan([f"{work} from snapshot {snapshot}."], {**arguments, "manifestation": str(snapshot.id)}, shape_type)
    _refuse_without_notes(engagement)
    lack = f"Snapshot {snapshot} is out of date" if snapshot else "There is no snapshot yet"
    steps = [DERIVE_STEP, f"{work} from that snapshot."]
    return Plan(steps, {**arguments, "manifestation": None}, shape_type, f"{lack}, so a new one would be taken first.")


def _newest_snapshot(engagement: Engagement) -> Manifestation | None:
    known = [each for each in (deriving_now(engagement), latest_manifestation(engagement)) if each]
    return max(known, key=lambda each: each.number or 0, default=None)


def _refuse_without_notes(engagement: Engagement) -> None:
    if not tally_of(engagement).saved:
        raise Conflict("There are no saved notes to work from. Save some in Memory first.", code="no_notes")


def _named_shape(engagement: Engagement, arguments: Arguments, states: tuple[str, ...], lack: str) -> Shape:
    """The one named, or else the newest that would do. The card says which."""
    if arguments.get("shape_id"):
        return get_shape(engagement=engagement, shape_id=arguments["shape_id"])
    shapes = shapes_of(engagement).filter(state__in=states)
    if arguments.get("shape_type"):
        shapes = shapes.filter(shape_type__key=arguments["shape_type"])
    if shape := shapes.first():
        return shape
    raise Invalid(lack, code="no_shape")


def _name(shape: Shape) -> str:
    return f"{shape.address} ({shape.shape_type.name})"


def _pin(shape: Shape) -> Arguments:
    return {"shape_id": str(shape.id), "shape_version": shape.version, "shape_state": str(shape.state)}


def _pinned_shape(card: ApprovalCard) -> Shape:
    shape = get_shape(engagement=card.engagement, shape_id=card.arguments["shape_id"])
    if not _pin(shape).items() <= card.arguments.items():
        raise _moved_on(f"Draft {shape.address} changed")
    return shape


def _moved_on(what: str) -> Conflict:
    return Conflict(
        f"{what} after this request was made, so nothing was run. Decline it, and ask again.", code="stale_version"
    )


CAPABILITIES = {
    Capability.DERIVE_MANIFESTATION: Entry(False, "manifestation:room", _plan_snapshot, _dispatch_snapshot),
    Capability.PRODUCE_SPECIFICATION: Entry(True, "shaping:room", _plan_draft, _dispatch_draft),
    Capability.REVISE_SPECIFICATION: Entry(True, "shaping:room", _plan_revision, _dispatch_revision),
    Capability.INITIATE_RENDER: Entry(True, "rendering:room", _plan_render, _dispatch_render),
}
