"""The four registers, and one person's actions across projects."""

from collections.abc import Callable
from itertools import groupby
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Case, QuerySet, When
from django.db.models.functions import Lower
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from loomworks.record.access import Access, Right
from loomworks.web.pages import PAGE_SIZE, person_of, project_page, valid_data
from rooms.memory.readings.models import Entry
from rooms.memory.readings.selectors import unread
from rooms.memory.readings.vocabulary import Kind
from rooms.memory.registers import selectors
from rooms.memory.registers.forms import FilterForm
from rooms.memory.registers.selectors import Row
from rooms.memory.registers.tables import register_file
from rooms.memory.selectors import tally_of
from rooms.memory.uploads.waiting import set_aside


class Wording(NamedTuple):
    title: str
    purpose: str
    example: str


WORDING: dict[str, Wording] = {
    Kind.DECISION: Wording("Decisions", "What was decided", "We agreed to hire the hall."),
    Kind.ACTION: Wording("Actions", "Who owes what", "Ben to send the contract by Friday."),
    Kind.RISK: Wording("Risks", "What could go wrong", "Risk: the field floods in heavy rain."),
    Kind.QUESTION: Wording("Questions", "What is still open", "Open question: who holds the keys?"),
}


@project_page(Right.READ)
def register(request: HttpRequest, access: Access, kind: str) -> HttpResponse:
    project, filters = access.engagement, valid_data(FilterForm(request.GET))
    show = filters["show"] or next(iter(selectors.LISTS[kind]))
    by_owner, suggested = request.GET.get("by") == "owner", "suggested" in request.GET
    entries = selectors.listed(project, kind, person=person_of(request), **filters)
    if suggested:
        entries = entries.filter(id__in=selectors.waiting_suggestions(project, kind).values("entry"))
    if by_owner:
        entries = entries.order_by(Case(When(owner="", then=1), default=0), Lower("owner"), *selectors.NEWEST_FIRST)
    rows, pager = _page(request, entries)
    context = {
        **_tabs(access, kind, show),
        **pager,
        "wording": WORDING[kind],
        "filters": filters,
        "narrowed": suggested or any(value for name, value in filters.items() if name != "show"),
        "by_owner": by_owner,
        "place": "by-owner" if by_owner else "" if show == "overdue" else "by-day",
        "suggested": suggested,
        "groups": _grouped(rows, _owner if by_owner else _due if show == "overdue" else _day),
        "owners": [] if kind == Kind.DECISION else selectors.recent_owners(project, kind, show),
        "suggestions": selectors.count_up_to(selectors.waiting_suggestions(project, kind)),
        "unread": unread(project),
        "held": 0 if rows else tally_of(project).held - set_aside([project]).count(),
    }
    return render(request, "registers/register.html", context)


@project_page(Right.READ)
def tabs(request: HttpRequest, access: Access, kind: str) -> HttpResponse:
    """Only the counts, after a change."""
    return render(request, "registers/counts.html", _tabs(access, kind, ""))


@project_page(Right.READ)
def table(request: HttpRequest, access: Access, kind: str) -> FileResponse:
    entries = selectors.listed(
        access.engagement, kind, person=person_of(request), **valid_data(FilterForm(request.GET))
    )
    return register_file(access.engagement, kind, entries)


@require_safe
def mine(request: HttpRequest) -> HttpResponse:
    earlier = request.GET.get("show") == "earlier"
    rows, pager = _page(request, selectors.my_actions(person_of(request), earlier=earlier))
    context = {"rows": rows, "earlier": earlier, "days": selectors.CURRENT_FOR.days, **pager}
    return render(request, "registers/mine.html", context)


def _tabs(access: Access, kind: str, show: str) -> dict[str, Any]:
    counts = {
        name: selectors.count_up_to(selectors.listed(access.engagement, kind, show=name))
        for name in selectors.LISTS[kind]
    }
    rare = ("superseded", "struck")
    lists = [(name, count) for name, count in counts.items() if count != "0" or name not in rare or name == show]
    return {"access": access, "kind": kind, "show": show, "lists": lists}


def _page(request: HttpRequest, entries: QuerySet[Entry]) -> tuple[list[Row], dict[str, int | None]]:
    """With no total, which would cost more the longer the register is."""
    asked = request.GET.get("page", "")
    number = max(int(asked), 1) if asked.isdecimal() and len(asked) < 8 else 1
    ids: list[UUID] = list(entries.values_list("id", flat=True)[(number - 1) * PAGE_SIZE : number * PAGE_SIZE + 1])
    pager = {"previous_page": number - 1, "next_page": number + 1 if len(ids) > PAGE_SIZE else None}
    return selectors.rows_for(ids[:PAGE_SIZE], person=person_of(request)), pager


def _grouped(rows: list[Row], label: Callable[[Entry], str]) -> list[tuple[str, list[Row]]]:
    groups = [(name, list(run)) for name, run in groupby(rows, lambda row: label(row.entry))]
    # One meeting's entries read in the order in which they were written.
    return [(name, run[::-1] if label is _day else run) for name, run in groups]


def _day(entry: Entry) -> str:
    return str(entry.day or "Day not known")


def _due(entry: Entry) -> str:
    return f"Due in {entry.due_on:%B %Y}"


def _owner(entry: Entry) -> str:
    return entry.owner or "No owner"
