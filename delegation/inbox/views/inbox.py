from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from delegation.grants.selectors import grants_of
from delegation.inbox import decisions
from delegation.inbox.forms import AnswerForm, InboxFilterForm, InboxPlaceForm, SeenCardsForm
from delegation.inbox.items import WORDING, Item
from delegation.inbox.outdated import outdated_cards
from delegation.inbox.selectors import Inbox
from loomworks.accounts.models import Person
from loomworks.record.access import Right, engagements_of
from loomworks.web.pages import Page, actor_of, person_of, valid_data
from rooms.memory.room.cards import cards_for

ITEMS_A_PAGE = 25


@require_safe
def inbox_list(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    inbox = Inbox(person=person, **valid_data(InboxFilterForm(request.GET)))
    skip = _skip(request)
    if skip >= len(inbox):
        skip = max(0, len(inbox) - ITEMS_A_PAGE)
    page = _page(request, inbox, skip)
    context = {
        **_tabs(inbox),
        "page": page,
        "skip": skip,
        "shown": [item.id.hex for item in page.rows],
        "entries": _with_cards(page.rows, person),
        "places": engagements_of(person, right=Right.ADD).order_by("name"),
    }
    return render(request, "inbox/list.html", context)


@require_safe
def kinds(request: HttpRequest) -> HttpResponse:
    """The tabs and the pager together, so that they agree."""
    inbox = Inbox(person=person_of(request), **valid_data(InboxFilterForm(request.GET)))
    page = _page(request, inbox, _skip(request), shown=request.GET.getlist("shown"))
    return render(request, "inbox/_kinds.html", {**_tabs(inbox), "page": page, "oob": True})


@require_POST
def outdated(request: HttpRequest) -> HttpResponse:
    """It changes nothing. It is a POST because a page's cards are too many for an address."""
    found = outdated_cards(person=person_of(request), **valid_data(SeenCardsForm(request.POST)))
    return JsonResponse({str(card): render_to_string(*drawing, request) for card, drawing in found.items()})


@require_safe
def badge(request: HttpRequest) -> HttpResponse:
    return render(request, "inbox/_badge.html", {"count": len(Inbox(person=person_of(request))), "noun": "waiting"})


@require_POST
def respond(request: HttpRequest, item_id: UUID) -> HttpResponse:
    outcome = decisions.respond(actor=actor_of(request), item_id=item_id, **valid_data(AnswerForm(request.POST)))
    return render(request, "inbox/_answered.html", {"outcome": outcome})


def _skip(request: HttpRequest) -> int:
    return valid_data(InboxPlaceForm(request.GET))["skip"] or 0


def _page(request: HttpRequest, inbox: Inbox, skip: int, shown: list[str] | None = None) -> Page[Item]:
    """Answered items leave the inbox, so the next page starts after the last of those `shown` that still waits."""
    count, rows = len(inbox), inbox[skip : skip + ITEMS_A_PAGE]
    ends = [place for place, item in enumerate(rows, skip + 1) if shown is None or item.id.hex in shown]
    onward = max(ends, default=skip)

    def url(start: int) -> str:
        query = request.GET.copy()
        query.setlist("shown", [])
        query["skip"] = str(start)
        return f"{reverse('inbox:list')}?{query.urlencode()}"

    return Page(
        rows, count, url(max(0, skip - ITEMS_A_PAGE)) if skip else None, url(onward) if onward < count else None
    )


def _tabs(inbox: Inbox) -> dict[str, Any]:
    tabs = [(kind, WORDING[kind].many, count) for kind, count in inbox.counts.items() if count or kind == inbox.kind]
    return {"inbox": inbox, "tabs": tabs, "total": sum(inbox.counts.values())}


def _with_cards(items: list[Item], person: Person) -> list[dict[str, Any]]:
    """A held note appears as the Memory room shows it, and a held grant with its terms."""
    notes = [item.row for item in items if item.kind == "note"]
    cards = dict(zip((note.id for note in notes), cards_for(notes, person=person), strict=True))
    grants = {grant.version_id: grant for grant in grants_of(person=person).filter(version__in=notes)}
    return [
        {
            "item": item,
            "card": cards.get(item.row.id),
            "grant": grants.get(item.row.id),
            "template": f"inbox/items/{item.kind}.html",
        }
        for item in items
    ]
