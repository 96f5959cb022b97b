from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from loomworks.record.access import Access, Right
from loomworks.web.pages import project_page
from rooms.memory.checks.actions import check_passage
from rooms.shaping.selectors import get_block, get_shape


@project_page(Right.READ)
def block_check(request: HttpRequest, access: Access, shape_id: UUID, block_id: UUID) -> HttpResponse:
    """A fragment beneath a block that a person wrote."""
    block = get_block(shape=get_shape(engagement=access.engagement, shape_id=shape_id), block_id=block_id)
    report = check_passage(engagement=access.engagement, actor=access.actor, text=block.text)
    return render(request, "shaping/block_check.html", {"access": access, "report": report})
