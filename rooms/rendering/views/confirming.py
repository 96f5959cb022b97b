"""What confirming will produce, with its button. Shaping's review page and the inbox load this fragment."""

from io import BytesIO
from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from loomworks.record.access import Access, Right
from loomworks.web.pages import file_response, project_page, valid_data
from rooms.rendering import selectors
from rooms.rendering.confirmation import confirm_and_render
from rooms.rendering.documents import document_of
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.views.forms import ConfirmationForm, EditionForm
from rooms.shaping.selectors import get_shape, unreviewed_numbers
from rooms.shaping.selectors.internal import internal_notes_in


@project_page(Right.READ)
def panel(request: HttpRequest, access: Access, shape_id: UUID) -> HttpResponse:
    """`?version=` is the version on the person's screen, which is the one that the button confirms."""
    shape = get_shape(engagement=access.engagement, shape_id=shape_id)
    context = {
        "access": access,
        "shape": shape,
        "version": request.GET.get("version") or shape.version,
        "with_preview": bool(request.GET.get("preview")),
    }
    if shape.is_pending:
        context["types"] = selectors.types_to_produce(shape)
        context["outdated"] = unreviewed_numbers(shape)
        context["internal"] = internal_notes_in(shape) if context["with_preview"] else []
    else:
        context["artifacts"] = selectors.renders_of(access.engagement).filter(shape=shape)[:20]
        context["edition_form"] = EditionForm()
    return render(request, "rendering/confirm.html", context)


@project_page(Right.READ)
def preview(request: HttpRequest, access: Access, shape_id: UUID) -> FileResponse:
    """The draft as it will be set. Nothing is stored."""
    html = FORMATS["html"]
    made = html.materialize(document_of(get_shape(engagement=access.engagement, shape_id=shape_id)))
    return file_response(BytesIO(made.content), name="preview.html", content_type=html.media_type, inline=True)


@project_page(Right.DECIDE, "POST")
def confirm(request: HttpRequest, access: Access, shape_id: UUID) -> HttpResponse:
    given = valid_data(ConfirmationForm(request.POST))
    shape = confirm_and_render(engagement=access.engagement, actor=access.actor, shape_id=shape_id, **given)
    made = list(selectors.renders_of(access.engagement).filter(shape=shape)[:2])
    url = selectors.artifact_url(made[0]) if len(made) == 1 else reverse("rendering:room", args=[shape.engagement_id])
    if request.GET.get("in_place"):  # In the inbox, other things still wait.
        return render(request, "rendering/confirmed.html", {"shape": shape, "made": len(made), "url": url})
    messages.success(request, f"{shape.address} is confirmed.")
    return redirect(url)
