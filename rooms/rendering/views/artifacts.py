"""One artifact: reading it, tracing it, and deciding about it."""

from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, project_page, valid_data
from rooms.rendering import actions, decisions, selectors
from rooms.rendering.downloads import artifact_response
from rooms.rendering.materializers.text import name_characters
from rooms.rendering.models import Specialist
from rooms.rendering.views.forms import DecisionForm, EditionForm

AFFECTED_SHOWN = 5


@project_page(Right.READ)
def artifact(request: HttpRequest, access: Access, render_id: UUID) -> HttpResponse:
    shown = selectors.get_render(engagement=access.engagement, render_id=render_id)
    viewable = selectors.viewable_formats(shown)
    asked = request.GET.get("view")
    context = {
        "access": access,
        "artifact": shown,
        "view": asked if asked in viewable else next(iter(viewable), None),
        "missing": name_characters(shown.missing_characters, most=10),
        "edition_form": EditionForm(initial={"specialist": Specialist.READERS_COPY}),
    }
    if shown.out_of_date:
        context["affected"] = selectors.passages_of(shown, changed_only=True)[:AFFECTED_SHOWN]
        context["fresh_draft"] = selectors.fresh_draft_of(shown)
    return render(request, "rendering/artifact.html", context)


@project_page(Right.READ)
def trace(request: HttpRequest, access: Access, render_id: UUID) -> HttpResponse:
    shown = selectors.get_render(engagement=access.engagement, render_id=render_id)
    changed, text = bool(request.GET.get("changed")), request.GET.get("q", "").strip()[:500]
    passages = selectors.passages_of(shown, changed_only=changed)
    if text.startswith("#") and text[1:].isdecimal() and len(text) < 10:
        passages = passages.filter(citations__display_number=int(text[1:])).distinct()
    elif text:
        passages = passages.filter(text__icontains=text)
    context = {"access": access, "artifact": shown, "page": paginate(request, passages), "changed": changed, "q": text}
    return render(request, "rendering/trace.html", context)


@project_page(Right.READ)
def download(request: HttpRequest, access: Access, render_id: UUID, form: str) -> FileResponse:
    shown = selectors.get_render(engagement=access.engagement, render_id=render_id)
    return artifact_response(shown, form, internal=request.GET.get("internal") == "true")


@project_page(Right.READ)
def view(request: HttpRequest, access: Access, render_id: UUID, form: str) -> FileResponse:
    shown = selectors.get_render(engagement=access.engagement, render_id=render_id)
    return artifact_response(shown, form, inline=True, internal=request.GET.get("internal") == "true")


@project_page(Right.DECIDE, "POST")
def retire(request: HttpRequest, access: Access, render_id: UUID) -> HttpResponse:
    given = valid_data(DecisionForm(request.POST))
    retired = decisions.retire_render(engagement=access.engagement, actor=access.actor, render_id=render_id, **given)
    messages.success(request, f"{retired} is retired.")
    return redirect(selectors.artifact_url(retired))


@project_page(Right.DECIDE, "POST")
def seen(request: HttpRequest, access: Access, render_id: UUID) -> HttpResponse:
    version = valid_data(DecisionForm(request.POST))["version"]
    marked = decisions.mark_seen(engagement=access.engagement, actor=access.actor, render_id=render_id, version=version)
    # A download marks it too, and loading the page again would interrupt that.
    return HttpResponse() if "stay" in request.POST else redirect(selectors.artifact_url(marked))


@project_page(Right.WORK, "POST")
def redraft(request: HttpRequest, access: Access, render_id: UUID) -> HttpResponse:
    shape = actions.request_fresh_draft(engagement=access.engagement, actor=access.actor, render_id=render_id)
    return redirect("shaping:shape", access.engagement.id, shape.id)


@project_page(Right.WORK, "POST")
def render_ad_hoc(request: HttpRequest, access: Access, shape_id: UUID) -> HttpResponse:
    given = valid_data(EditionForm(request.POST))
    made = actions.request_ad_hoc_render(engagement=access.engagement, actor=access.actor, shape_id=shape_id, **given)
    return redirect(selectors.artifact_url(made))


@project_page(Right.WORK, "POST")
def render_declared(request: HttpRequest, access: Access, shape_id: UUID) -> HttpResponse:
    """A shape whose types are all switched off is rendered in the usual way, ad hoc."""
    engagement, actor = access.engagement, access.actor
    made = actions.request_renders(engagement=engagement, actor=actor, shape_id=shape_id)
    first = made[0] if made else actions.request_ad_hoc_render(engagement=engagement, actor=actor, shape_id=shape_id)
    return redirect(selectors.artifact_url(first))


@project_page(Right.DECIDE, "POST")
def accept(request: HttpRequest, access: Access, composition_id: UUID) -> HttpResponse:
    rationale = valid_data(DecisionForm(request.POST))["rationale"]
    composition = decisions.accept_composition(
        engagement=access.engagement, actor=access.actor, composition_id=composition_id, rationale=rationale
    )
    return redirect(selectors.artifact_url(composition.render))


@project_page(Right.DECIDE, "POST")
def revise(request: HttpRequest, access: Access, composition_id: UUID) -> HttpResponse:
    rationale = valid_data(DecisionForm(request.POST))["rationale"]
    composition = decisions.revise_composition(
        engagement=access.engagement, actor=access.actor, composition_id=composition_id, rationale=rationale
    )
    return redirect("shaping:shape", access.engagement.id, composition.revision_id)
