"""Kinds of artifact, and the letterhead."""

from uuid import UUID

from django.contrib import messages
from django.forms.models import model_to_dict
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, project_page, valid_data
from rooms.rendering import selectors
from rooms.rendering.decisions import declaring
from rooms.rendering.decisions import letterhead as letterheads
from rooms.rendering.downloads import logo_response
from rooms.rendering.views.forms import LetterheadForm, NewRenderTypeForm, RenderTypeForm


@project_page(Right.READ)
def types(request: HttpRequest, access: Access) -> HttpResponse:
    context = {"access": access, "page": paginate(request, selectors.render_types_of(access.engagement))}
    return render(request, "rendering/types.html", context)


@project_page(Right.DECIDE, "GET", "POST")
def new_type(request: HttpRequest, access: Access) -> HttpResponse:
    if request.method == "GET":
        form = NewRenderTypeForm(engagement=access.engagement)
        return render(request, "rendering/type.html", {"access": access, "form": form})
    terms = valid_data(NewRenderTypeForm(request.POST, engagement=access.engagement))
    declaring.declare_render_type(engagement=access.engagement, actor=access.actor, **terms)
    return redirect("rendering:types", access.engagement.id)


@project_page(Right.DECIDE, "GET", "POST")
def edit_type(request: HttpRequest, access: Access, render_type_id: UUID) -> HttpResponse:
    kind = selectors.get_render_type(engagement=access.engagement, render_type_id=render_type_id)
    if request.method == "GET":
        form = RenderTypeForm(initial=model_to_dict(kind))
        return render(request, "rendering/type.html", {"access": access, "form": form, "kind": kind})
    terms = valid_data(RenderTypeForm(request.POST))
    declaring.change_render_type(engagement=access.engagement, actor=access.actor, render_type_id=kind.id, **terms)
    return redirect("rendering:types", access.engagement.id)


@project_page(Right.READ)
def letterhead(request: HttpRequest, access: Access) -> HttpResponse:
    current = selectors.letterhead_of(access.engagement)
    form = LetterheadForm(initial={"team_name": current.team_name})
    return render(request, "rendering/letterhead.html", {"access": access, "letterhead": current, "form": form})


@project_page(Right.MANAGE, "POST")
def set_letterhead(request: HttpRequest, access: Access) -> HttpResponse:
    given = valid_data(LetterheadForm(request.POST, request.FILES))
    letterheads.set_letterhead(engagement=access.engagement, actor=access.actor, **given)
    messages.success(request, "Saved. New artifacts will carry it.")
    return redirect("rendering:letterhead", access.engagement.id)


@project_page(Right.READ)
def logo(request: HttpRequest, access: Access) -> FileResponse:
    return logo_response(selectors.letterhead_of(access.engagement))
