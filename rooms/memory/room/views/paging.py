from collections.abc import Sized
from typing import Any, cast

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from loomworks.web.pages import PAGE_SIZE, Page, paginate
from rooms.memory.models import AssertionVersion


def page_of_rows(request: HttpRequest, rows: Sized) -> Page[Any]:
    return paginate(request, cast(list[Any], rows))


def queue_page(
    request: HttpRequest,
    held: QuerySet[AssertionVersion],
    *,
    count: int,
    by_place: bool = False,
    size: int = PAGE_SIZE,
    show: str = "held",
) -> Page[AssertionVersion]:
    """A page that starts after a note. Decided notes leave the queue, so numbered pages would skip as many others."""
    place, _, number = request.GET.get("after", "").partition("-")
    resumed = all(part.isascii() and part.isdecimal() and len(part) < 10 for part in (place, number))
    if resumed:
        later = Q(status__display_number__gt=number)
        held = held.filter(Q(assertion__place__gt=place) | Q(later, assertion__place=place) if by_place else later)
    rows = list(held.order_by(*(["assertion__place"] if by_place else []), "status__display_number")[: size + 1])

    def url(after: str) -> str:
        query = request.GET.copy()
        query["show"], query["after"] = show, after
        return f"{request.path}?{query.urlencode()}"

    onward = url(f"{rows[size - 1].assertion.place}-{rows[size - 1].display_number}") if len(rows) > size else None
    return Page(rows[:size], count, url("") if resumed else None, onward)
