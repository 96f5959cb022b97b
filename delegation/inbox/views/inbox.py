from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST, require_safe

from delegation.grants.selectors import grants_of
from delegation.inbox import decisions
from delegation.inbox.forms import AnswerForm, InboxFilterForm
from delegation.inbox.items import WORDING, Item
from delegation.inbox.selectors import Inbox, failed_jobs, recent_acts, running_jobs
from loomworks.accounts.models import Person
from loomworks.record.access import Right, engagements_of, projects_of
from loomworks.web.pages import actor_of, paginate, person_of, valid_data
from rooms.memory.room.cards import cards_for

ITEMS_A_PAGE = 25
LINES_ON_DASHBOARD = 6


@require_safe
def dashboard(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    inbox = Inbox(person=person)
    context = {
        "has_projects": projects_of(person).exists(),
        "waiting": len(inbox),
        "items": inbox[:LINES_ON_DASHBOARD],
        "running": running_jobs(person=person)[:LINES_ON_DASHBOARD],
        "failed": failed_jobs(person=person)[:LINES_ON_DASHBOARD],
        "recent": recent_acts(person=person),
    }
    return render(request, "inbox/dashboard.html", context)


@require_safe
def inbox_list(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    inbox = Inbox(person=person, **valid_data(InboxFilterForm(request.GET)))
    page = paginate(request, inbox, size=ITEMS_A_PAGE)
    context = {
        **_tabs(inbox),
        "page": page,
        "entries": _with_cards(page.rows, person),
        "places": engagements_of(person, right=Right.ADD).order_by("name"),
    }
    return render(request, "inbox/list.html", context)


@require_safe
def kinds(request: HttpRequest) -> HttpResponse:
    inbox = Inbox(person=person_of(request), **valid_data(InboxFilterForm(request.GET)))
    return render(request, "inbox/_kinds.html", _tabs(inbox))


@require_safe
def badge(request: HttpRequest) -> HttpResponse:
    return render(request, "inbox/_badge.html", {"count": len(Inbox(person=person_of(request))), "noun": "waiting"})


@require_POST
def respond(request: HttpRequest, item_id: UUID) -> HttpResponse:
    outcome = decisions.respond(actor=actor_of(request), item_id=item_id, **valid_data(AnswerForm(request.POST)))
    return render(request, "inbox/_answered.html", {"outcome": outcome})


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
