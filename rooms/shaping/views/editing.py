"""Each edit answers with the review again, so that Confirm always names the version on the screen."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from loomworks.record.access import Access, Right
from loomworks.web.pages import project_page, valid_data
from rooms.shaping.actions import draft_url
from rooms.shaping.decisions import editing, offers
from rooms.shaping.forms import BlockForm, PlaceForm, SeenForm
from rooms.shaping.models import Block
from rooms.shaping.selectors import get_block, get_shape
from rooms.shaping.views.review import review_of


@project_page(Right.DECIDE)
def block_form(request: HttpRequest, access: Access, shape_id: UUID, block_id: UUID) -> HttpResponse:
    shape = get_shape(engagement=access.engagement, shape_id=shape_id)
    block = get_block(shape=shape, block_id=block_id)
    context = {
        "access": access,
        "shape": shape,
        "part": block,
        "adding": "add" in request.GET,
        "kinds": editing.ADDABLE_KINDS,
    }
    return render(request, "shaping/block_form.html", context)


@project_page(Right.DECIDE, "POST")
def retitle(request: HttpRequest, access: Access, shape_id: UUID) -> HttpResponse:
    editing.retitle_shape(_seen(request, access, shape_id), title=request.POST.get("title", ""))
    return _review(request, access, shape_id, None)


@project_page(Right.DECIDE, "POST")
def add(request: HttpRequest, access: Access, shape_id: UUID, block_id: UUID) -> HttpResponse:
    data = valid_data(BlockForm(request.POST))
    kind = data["kind"] or Block.Kind.PARAGRAPH
    seen = _seen(request, access, shape_id)
    block = editing.add_block(seen, text=data["text"], kind=kind, after=block_id, notes=data["notes"])
    return _review(request, access, shape_id, block)


@project_page(Right.DECIDE, "POST")
def edit(request: HttpRequest, access: Access, shape_id: UUID, block_id: UUID) -> HttpResponse:
    data, cells = valid_data(BlockForm(request.POST)), request.POST.getlist("cell")
    block = editing.edit_block(
        _seen(request, access, shape_id),
        block_id=block_id,
        text=None if cells else data["text"],
        cells=cells or None,
        notes=data["notes"] if "notes" in request.POST else None,
    )
    return _review(request, access, shape_id, block)


@project_page(Right.DECIDE, "POST")
def move(request: HttpRequest, access: Access, shape_id: UUID, block_id: UUID) -> HttpResponse:
    block = editing.move_block(
        _seen(request, access, shape_id), block_id=block_id, **valid_data(PlaceForm(request.POST))
    )
    return _review(request, access, shape_id, block)


@project_page(Right.DECIDE, "POST")
def set_removed(request: HttpRequest, access: Access, shape_id: UUID, block_id: UUID, removed: bool) -> HttpResponse:
    block = editing.set_block_removed(_seen(request, access, shape_id), block_id=block_id, removed=removed)
    return _review(request, access, shape_id, block)


@project_page(Right.DECIDE, "POST")
def include_note(request: HttpRequest, access: Access, shape_id: UUID, number: int) -> HttpResponse:
    block = offers.include_note(_seen(request, access, shape_id), number=number)
    return _review(request, access, shape_id, block, included=True)


@project_page(Right.DECIDE, "POST")
def keep_edit(request: HttpRequest, access: Access, shape_id: UUID, edit_id: UUID) -> HttpResponse:
    return _review(request, access, shape_id, offers.keep_edit(_seen(request, access, shape_id), edit_id=edit_id))


@project_page(Right.DECIDE, "POST")
def drop_edit(request: HttpRequest, access: Access, shape_id: UUID, edit_id: UUID) -> HttpResponse:
    offers.drop_edit(_seen(request, access, shape_id), edit_id=edit_id)
    return _review(request, access, shape_id, None)


def _seen(request: HttpRequest, access: Access, shape_id: UUID) -> editing.Seen:
    version = valid_data(SeenForm(request.POST))["version"]
    return editing.Seen(engagement=access.engagement, actor=access.actor, shape_id=shape_id, version=version)


def _review(
    request: HttpRequest, access: Access, shape_id: UUID, edited: Block | None, *, included: bool = False
) -> HttpResponse:
    shape = get_shape(engagement=access.engagement, shape_id=shape_id)
    request.path = draft_url(shape)  # The pager's links must lead to the page.
    return render(
        request, "shaping/review.html", review_of(request, access, shape) | {"edited": edited, "included": included}
    )
