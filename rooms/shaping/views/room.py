from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, project_page, valid_data
from rooms.manifestation.selectors import is_current, latest_manifestation, require_rooms
from rooms.memory.selectors import tally_of
from rooms.shaping.actions import draft_url, request_shape
from rooms.shaping.composing.builtin import STATUS_REPORT
from rooms.shaping.forms import DraftForm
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
    latest = latest_manifestation(engagement)
    context = {
        "access": access,
        "tally": tally_of(engagement),
        "latest": latest,
        "is_current": latest is not None and is_current(latest),
        "shapings": shapings_of(engagement).filter(hidden=False),
        "status_report": STATUS_REPORT,
        "counts": counts,
        "has_shapes": any(counts.values()),
        "shown": shown,
        "page": paginate(request, shapes.filter(state__in=LISTS[shown]), count=counts[shown], size=20),
    }
    return render(request, "shaping/room.html", context)


@project_page(Right.WORK, "POST")
def draft(request: HttpRequest, access: Access) -> HttpResponse:
    """Without a snapshot named, one is derived first if Memory has moved."""
    data = valid_data(DraftForm(request.POST))
    shape = request_shape(
        engagement=access.engagement,
        actor=access.actor,
        shaping_id=data["shaping"],
        manifestation_id=data["manifestation"],
        derive=True,
        since=data["since"],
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
