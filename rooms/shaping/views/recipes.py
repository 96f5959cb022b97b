from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.errors import Invalid
from loomworks.record.access import Access, Right
from loomworks.web.pages import project_page, valid_data
from rooms.manifestation.selectors import require_rooms
from rooms.shaping import selectors
from rooms.shaping.decisions import declaring
from rooms.shaping.forms import SectionForms, ShapeTypeForm, ShapingForm
from rooms.shaping.models import ShapeType, Shaping
from rooms.shaping.selectors.recipes import versions_of


@project_page(Right.READ)
def recipes(request: HttpRequest, access: Access) -> HttpResponse:
    require_rooms(access.engagement)
    return render(
        request, "shaping/recipes.html", {"access": access, "shapings": selectors.shapings_of(access.engagement)}
    )


@project_page(Right.DECIDE, "GET", "POST")
def shape_type(request: HttpRequest, access: Access, shape_type_id: UUID | None = None) -> HttpResponse:
    require_rooms(access.engagement)
    who: dict[str, Any] = {"engagement": access.engagement, "actor": access.actor}
    found = None
    if shape_type_id:
        found = selectors.get_shape_type_by_id(engagement=access.engagement, shape_type_id=shape_type_id)
    if request.method == "GET":
        sections = SectionForms(initial=found.sections if found else None)
        context = {
            "access": access,
            "type": found,
            "form": ShapeTypeForm(initial=_initial(found)),
            "sections": sections,
        }
        return render(request, "shaping/type_form.html", context)
    fields = valid_data(ShapeTypeForm(request.POST))
    if not (found and found.built_in):
        fields["sections"] = _sections(request)
    if found:
        declaring.change_shape_type(**who, shape_type_id=found.id, version=fields["version"], fields=fields)
    else:
        declaring.declare_shape_type(**who, fields=fields)
    return _saved(request, access, fields["name"])


@project_page(Right.DECIDE, "GET", "POST")
def new_shaping(request: HttpRequest, access: Access, shape_type_id: UUID) -> HttpResponse:
    kind = selectors.get_shape_type_by_id(engagement=access.engagement, shape_type_id=shape_type_id)
    if request.method == "GET":
        return render(request, "shaping/shaping_form.html", {"access": access, "type": kind, "form": ShapingForm()})
    fields = valid_data(ShapingForm(request.POST))
    declaring.create_shaping(engagement=access.engagement, actor=access.actor, shape_type=kind.key, fields=fields)
    return _saved(request, access, fields["name"])


@project_page(Right.DECIDE, "GET", "POST")
def shaping(request: HttpRequest, access: Access, shaping_id: UUID) -> HttpResponse:
    found = selectors.get_shaping(engagement=access.engagement, shaping_id=shaping_id)
    if request.method == "GET":
        form = ShapingForm(initial=_initial(found))
        context = {"access": access, "type": found.shape_type, "shaping": found, "form": form}
        return render(request, "shaping/shaping_form.html", context | {"versions": versions_of(found)})
    fields = valid_data(ShapingForm(request.POST))
    declaring.change_shaping(
        engagement=access.engagement, actor=access.actor, shaping_id=found.id, version=fields["version"], fields=fields
    )
    return _saved(request, access, fields["name"])


@project_page(Right.DECIDE, "POST")
def set_hidden(request: HttpRequest, access: Access, shaping_id: UUID, hidden: bool) -> HttpResponse:
    declaring.set_shaping_hidden(engagement=access.engagement, actor=access.actor, shaping_id=shaping_id, hidden=hidden)
    return redirect("shaping:recipes", access.engagement.id)


def _initial(recipe: ShapeType | Shaping | None) -> dict[str, Any]:
    return {**vars(recipe), **recipe.selection} if recipe else {}


def _sections(request: HttpRequest) -> list[dict[str, Any]]:
    """A row with no title and no words is one of the spare ones."""
    rows = SectionForms(request.POST)
    if not rows.management_form.is_valid():
        raise Invalid("The sections did not arrive whole. Reload the page.")
    filled = [{name: value for name, value in valid_data(row).items() if value} for row in rows]
    return [row for row in filled if row.get("title") or row.get("words")]


def _saved(request: HttpRequest, access: Access, name: str) -> HttpResponse:
    messages.success(request, f"“{name}” is saved.")
    return redirect("shaping:recipes", access.engagement.id)
