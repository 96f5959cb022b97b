from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from loomworks.errors import Invalid
from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, project_page, valid_data
from rooms.manifestation.selectors import arranged_preview, is_current, latest_manifestation, require_rooms
from rooms.memory.selectors import tally_of
from rooms.shaping.actions import draft_url, request_shape
from rooms.shaping.actions.periods import EXAMPLES, PERIOD_LIMIT, read_period
from rooms.shaping.forms import DraftForm, PrefillForm
from rooms.shaping.models import Shape
from rooms.shaping.selectors import shapes_of, shapings_of

LISTS = {
    "drafts": (Shape.State.PRODUCING, Shape.State.PENDING),
    "specifications": (Shape.State.CONFIRMED,),
    "retired": (Shape.State.RETIRED,),
}


@project_page(Right.READ)
def room(request: HttpRequest, access: Access) -> HttpResponse:
    engagement = access.engagement
    require_rooms(engagement)
    shown = request.GET.get("show") if request.GET.get("show") in LISTS else None
    shapes = shapes_of(engagement)
    counts = {name: shapes.filter(state__in=states).count() for name, states in LISTS.items()}
    shown = shown or next((name for name, count in counts.items() if count), "drafts")
    context = _form(request, access) | {
        "counts": counts,
        "has_shapes": any(counts.values()),
        "shown": shown,
        "page": paginate(request, shapes.filter(state__in=LISTS[shown]), count=counts[shown], size=20),
    }
    return render(request, "shaping/room.html", context)


@project_page(Right.WORK)
def new(request: HttpRequest, access: Access) -> HttpResponse:
    """The room's form on a page of its own, filled in from wherever the person came."""
    require_rooms(access.engagement)
    return render(request, "shaping/new.html", _form(request, access))


@project_page(Right.READ)
def period(request: HttpRequest, access: Access) -> HttpResponse:
    """A fragment: the days that the words typed so far would mean."""
    return render(request, "shaping/period.html", _days_meant(request.GET.get("period", "")))


@project_page(Right.WORK, "POST")
def draft(request: HttpRequest, access: Access) -> HttpResponse:
    """Without a snapshot named, one is derived first if Memory has moved."""
    data = valid_data(DraftForm(request.POST))
    shape = request_shape(
        engagement=access.engagement,
        actor=access.actor,
        shaping_id=data["shaping"],
        manifestation_id=data["manifestation"],
        about=data["about"],
        period=data["period"],
    )
    return redirect(draft_url(shape))


@project_page(Right.READ)
def made_from(request: HttpRequest, access: Access, manifestation_id: UUID) -> HttpResponse:
    """What depends on a snapshot: a fragment for its page."""
    shapes = shapes_of(access.engagement).filter(manifestation_id=manifestation_id)
    context = {
        "access": access,
        "manifestation_id": manifestation_id,
        "shapes": shapes[:50],
        "shapings": shapings_of(access.engagement).filter(hidden=False),
    }
    return render(request, "shaping/made_from.html", context)


def _form(request: HttpRequest, access: Access) -> dict[str, Any]:
    engagement, asked = access.engagement, valid_data(PrefillForm(request.GET))
    shapings = list(shapings_of(engagement).filter(hidden=False))
    keyed = (each for each in shapings if asked["type"] == (each.shape_type.built_in_key or each.shape_type.key))
    suggested, latest = next(keyed, None), latest_manifestation(engagement)
    return _days_meant(asked["period"]) | {
        "access": access,
        "asked": asked,
        "tally": tally_of(engagement),
        "latest": latest,
        "is_current": latest is not None and is_current(latest),
        "arranged": arranged_preview(engagement, access.actor.responsible),
        "suggested": suggested,
        "shapings": sorted(shapings, key=lambda each: each != suggested),
    }


def _days_meant(words: str) -> dict[str, Any]:
    try:
        since, until = read_period(words[:PERIOD_LIMIT], today=timezone.localdate())
    except Invalid:
        return {"not_understood": True, "examples": EXAMPLES}
    return {"since": since, "until": until, "examples": EXAMPLES}
