from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.errors import NotFound
from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, project_page, valid_data
from rooms.considerations.selectors import considerations_of_shape
from rooms.manifestation.selectors import is_current
from rooms.shaping import selectors
from rooms.shaping.actions import draft_url, request_revision
from rooms.shaping.decisions.retiring import retire_shape
from rooms.shaping.forms import SeenForm
from rooms.shaping.models import Block, Shape
from rooms.shaping.selectors.content import changes_since, read_parts
from rooms.shaping.selectors.flags import flags_of
from rooms.shaping.selectors.internal import internal_notes_in
from rooms.shaping.selectors.offers import left_out_of, set_aside_in
from rooms.shaping.selectors.removals import omissions_of

BLOCKS_ON_A_PAGE = 200
BLOCKS_IN_A_PREVIEW = 150
MOST_LISTED = 20


class LinkForm(forms.Form):
    block = forms.UUIDField(required=False)


@project_page(Right.READ)
def shape(request: HttpRequest, access: Access, shape_id: UUID) -> HttpResponse:
    found = selectors.get_shape(engagement=access.engagement, shape_id=shape_id)
    if block_id := valid_data(LinkForm(request.GET))["block"]:
        block = selectors.get_block(shape=found, block_id=block_id)
        return redirect(f"{draft_url(found)}?page={block.place // BLOCKS_ON_A_PAGE + 1}#block-{block.id}")
    return render(request, "shaping/shape.html", review_of(request, access, found))


@project_page(Right.READ)
def preview(request: HttpRequest, access: Access, shape_id: UUID) -> HttpResponse:
    """The draft, read-only: a fragment for wherever else it can be confirmed."""
    found = selectors.get_shape(engagement=access.engagement, shape_id=shape_id)
    context = {
        "access": access,
        "shape": found,
        "parts": read_parts(found, limit=BLOCKS_IN_A_PREVIEW),
        "internal": internal_notes_in(found),
        "is_cut": found.block_count > BLOCKS_IN_A_PREVIEW,
    }
    return render(request, "shaping/preview.html", context)


@project_page(Right.READ)
def compare(request: HttpRequest, access: Access, shape_id: UUID) -> HttpResponse:
    found = selectors.get_shape(engagement=access.engagement, shape_id=shape_id)
    if found.follows is None:
        raise NotFound("This draft follows no other, so there is nothing to compare it with.")
    page = paginate(request, changes_since(found.follows, found))
    return render(request, "shaping/compare.html", {"access": access, "shape": found, "page": page})


@project_page(Right.WORK, "POST")
def revise(request: HttpRequest, access: Access, shape_id: UUID) -> HttpResponse:
    feedback = request.POST.get("feedback", "")
    revision = request_revision(
        engagement=access.engagement, actor=access.actor, shape_id=shape_id, feedback=feedback, derive=True
    )
    return redirect(draft_url(revision))


@project_page(Right.DECIDE, "POST")
def retire(request: HttpRequest, access: Access, shape_id: UUID) -> HttpResponse:
    retired = retire_shape(
        engagement=access.engagement,
        actor=access.actor,
        shape_id=shape_id,
        version=valid_data(SeenForm(request.POST))["version"],
        rationale=request.POST.get("rationale", ""),
    )
    messages.success(request, f"{retired.address} is retired.")
    return redirect("shaping:room", access.engagement.id)


def review_of(request: HttpRequest, access: Access, shape: Shape) -> dict[str, Any]:
    page = paginate(request, selectors.blocks_with_notes(shape), count=shape.block_count, size=BLOCKS_ON_A_PAGE)
    outdated = selectors.outdated_citations(shape).values_list("display_number", flat=True).distinct()
    successors = selectors.shapes_of(access.engagement).filter(follows=shape).exclude(state=Shape.State.RETIRED)
    flags, set_aside = flags_of(page.rows), set_aside_in(shape) if shape.is_pending else []
    return {
        "access": access,
        "shape": shape,
        "editable": access.can_decide and shape.is_pending,
        "page": page,
        "blocks": [
            (block, marker, flags.get(block.id), [each for each in set_aside if each.beside == block])
            for block, marker in _with_markers(page.rows)
        ],
        "set_aside": set_aside,
        "left_out": left_out_of(shape) if shape.is_pending else [],
        "gaps": selectors.gaps_of(shape)[:MOST_LISTED],
        "outdated": list(outdated[:MOST_LISTED]),
        "now_internal": selectors.internal_numbers(shape)[:MOST_LISTED],
        "internal": [] if shape.for_outside_reader else internal_notes_in(shape),
        "omissions": omissions_of(shape),
        "memory_moved": not is_current(shape.manifestation),
        "considerations": considerations_of_shape(engagement=access.engagement, shape_id=shape.id)[:MOST_LISTED],
        "successor": successors.first(),
    }


def _with_markers(blocks: list[Block]) -> list[tuple[Block, str]]:
    """Each block with its bullet or number."""
    counts: dict[int, int] = {}
    marked = []
    for block in blocks:
        if not block.removed:
            is_item = block.kind == Block.Kind.ITEM
            counts = {level: count for level, count in counts.items() if is_item and level <= block.level}
            counts[block.level] = counts.get(block.level, 0) + is_item
        marked.append((block, f"{counts.get(block.level, 0)}." if block.ordered and not block.removed else "•"))
    return marked
