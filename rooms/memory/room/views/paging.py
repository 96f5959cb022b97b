from collections.abc import Callable, Sized
from datetime import date
from functools import partial
from typing import Any, NamedTuple, cast

from django.db.models import Q, QuerySet
from django.http import HttpRequest

from loomworks.web.pages import PAGE_SIZE, Page, paginate
from rooms.memory.models import AssertionVersion


def page_of_rows(request: HttpRequest, rows: Sized) -> Page[Any]:
    return paginate(request, cast(list[Any], rows))


class Order(NamedTuple):
    """A queue's columns, and which notes come after one, given its `lead` and its number."""

    columns: tuple[str, ...]
    after: Callable[[int, int], Q]
    lead: Callable[[AssertionVersion], int] = lambda version: version.assertion.place


def _after(column: str, value: object, number: int) -> Q:
    return Q(**{f"{column}__gt": value}) | Q(**{column: value}, status__display_number__gt=number)


OLDEST_FIRST = Order(("status__display_number",), lambda _, number: Q(status__display_number__gt=number))
NEWEST_FIRST = Order(("-status__display_number",), lambda _, number: Q(status__display_number__lt=number))
BY_PLACE = Order(("assertion__place", "status__display_number"), partial(_after, "assertion__place"))
BY_REVIEW_DAY = Order(
    ("assertion__review_by", "status__display_number"),
    lambda day, number: _after("assertion__review_by", date.fromordinal(min(day or 1, date.max.toordinal())), number),
    lambda version: (version.assertion.review_by or date.min).toordinal(),
)


def queue_page(
    request: HttpRequest,
    held: QuerySet[AssertionVersion],
    *,
    count: int,
    order: Order = OLDEST_FIRST,
    size: int = PAGE_SIZE,
    show: str = "held",
) -> Page[AssertionVersion]:
    """A page that starts after a note. Decided notes leave the queue, so numbered pages would skip as many others."""
    lead, _, number = request.GET.get("after", "").partition("-")
    resumed = all(part.isascii() and part.isdecimal() and len(part) < 10 for part in (lead, number))
    if resumed:
        held = held.filter(order.after(int(lead), int(number)))
    rows = list(held.order_by(*order.columns)[: size + 1])

    def url(after: str) -> str:
        query = request.GET.copy()
        query["show"], query["after"] = show, after
        return f"{request.path}?{query.urlencode()}"

    onward = url(f"{order.lead(rows[size - 1])}-{rows[size - 1].display_number}") if len(rows) > size else None
    return Page(rows[:size], count, url("") if resumed else None, onward)
