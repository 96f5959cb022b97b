"""The parts of the frame that refresh themselves after a write."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from loomworks.record.access import Access, Right
from loomworks.web.pages import person_of, project_page
from loomworks.web.ui.summaries import ROOMS, summarise_rooms


@project_page(Right.READ)
def tabs(request: HttpRequest, access: Access) -> HttpResponse:
    room = request.GET.get("room")
    context = {"engagement": access.engagement, "current_room": room if room in ROOMS else ""}
    return render(request, "frame/tabs.html", context)


@require_safe
def space_badge(request: HttpRequest) -> HttpResponse:
    waiting = summarise_rooms(person_of(request).space)["memory"].waiting
    return render(request, "frame/space_badge.html", {"waiting": waiting})
