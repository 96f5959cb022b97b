"""The lists: a project's room, the Library, and where a note is used."""

from uuid import UUID

from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from loomworks.errors import NotFound
from loomworks.record.access import Access, Right, projects_of
from loomworks.web.pages import paginate, person_of, project_page
from rooms.memory.selectors import get_assertion
from rooms.rendering import selectors
from rooms.rendering.models import Render
from rooms.shaping.selectors import pending_shapes, shapes_using

SHOWN_AT_ONCE = 20
TABS = {
    "current": ("Current", selectors.NOT_RETIRED),
    "out-of-date": ("Out of date", selectors.LIVE & Q(changed_notes__gt=0)),
    "retired": ("Retired", Q(state=Render.State.RETIRED) | Q(erased=True)),
}


@project_page(Right.READ)
def room(request: HttpRequest, access: Access) -> HttpResponse:
    engagement = access.engagement
    if engagement.is_personal:
        raise NotFound("Your space has only a Memory room.")
    show = request.GET.get("show", "")
    show = show if show in TABS else "current"
    renders = selectors.renders_of(engagement)
    counts = renders.aggregate(**{key.replace("-", "_"): Count("id", filter=rule) for key, (_, rule) in TABS.items()})
    count_of = dict(zip(TABS, counts.values(), strict=True))
    context = {
        "access": access,
        "show": show,
        "tabs": [(key, label, count_of[key]) for key, (label, _) in TABS.items()],
        "page": paginate(request, renders.filter(TABS[show][1]), count=count_of[show]),
        "candidates": selectors.candidates(engagement)[:SHOWN_AT_ONCE],
        "pending": pending_shapes().filter(engagement=engagement).first(),
    }
    return render(request, "rendering/room.html", context)


@require_safe
def library(request: HttpRequest) -> HttpResponse:
    text, out_of_date = request.GET.get("q", "")[:200], bool(request.GET.get("out_of_date"))
    found = selectors.library(projects_of(person_of(request)), text=text, out_of_date=out_of_date)
    context = {"page": paginate(request, found), "q": text, "out_of_date": out_of_date}
    return render(request, "rendering/library.html", context)


@project_page(Right.READ)
def used_in(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    note = get_assertion(engagement=access.engagement, assertion_id=assertion_id)
    page = paginate(request, shapes_using(note.id), size=SHOWN_AT_ONCE)
    artifacts = list(selectors.renders_using(note.id).filter(shape__in=page.rows))
    uses = [(shape, [each for each in artifacts if each.shape_id == shape.id]) for shape in page.rows]
    return render(request, "rendering/used_in.html", {"access": access, "note": note, "page": page, "uses": uses})
