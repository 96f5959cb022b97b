from typing import Any
from uuid import UUID

from django import forms
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_GET, require_POST
from django_htmx.http import HttpResponseClientRedirect, trigger_client_event

from companion import turns
from companion.intents import Intent
from companion.models import Turn
from companion.panel import shown
from companion.selectors import focus_of, get_turn, readable_turns
from loomworks.errors import NotFound
from loomworks.record.access import access_engagement
from loomworks.teams.preferences.selectors import settings_of
from loomworks.web.pages import actor_of, person_of, valid_data
from rooms.memory.selectors import tally_of

TURNS_PER_PAGE = 15
STARTERS = ("What can you do?", "What is held?", "Create a project")


class PlaceForm(forms.Form):
    engagement = forms.UUIDField(required=False)


class MessageForm(PlaceForm):
    message = forms.CharField(required=False)
    spoken = forms.BooleanField(required=False)


@require_GET
def panel(request: HttpRequest) -> HttpResponse:
    engagement_id = valid_data(PlaceForm(request.GET))["engagement"]
    context = _setting(request, engagement_id) | _page(request, readable_turns(person=person_of(request)))
    return render(request, "companion/panel.html", context | {"engagement_id": engagement_id, "starters": STARTERS})


@require_GET
def status(request: HttpRequest) -> HttpResponse:
    return render(request, "companion/status.html", _setting(request, valid_data(PlaceForm(request.GET))["engagement"]))


@require_GET
def earlier(request: HttpRequest, turn_id: UUID) -> HttpResponse:
    person = person_of(request)
    before = readable_turns(person=person).filter(created_at__lt=get_turn(person=person, turn_id=turn_id).created_at)
    return render(request, "companion/turns.html", _page(request, before) | {"paged_back": True})


@require_POST
def say(request: HttpRequest) -> HttpResponse:
    data = valid_data(MessageForm(request.POST))
    turn = turns.take_turn(
        actor=actor_of(request), message=data["message"], engagement_id=data["engagement"], spoken=data["spoken"]
    )
    return _reply(request, turn)


@require_POST
def choose(request: HttpRequest, turn_id: UUID, choice: int) -> HttpResponse:
    """Press one of a reply's buttons."""
    offered = get_turn(person=person_of(request), turn_id=turn_id)
    if choice >= len(offered.buttons) or "url" in offered.buttons[choice]:
        raise NotFound("That reply has no such button.")
    button = offered.buttons[choice]
    turn = turns.take_turn(
        actor=actor_of(request),
        message=button.get("say", offered.message),
        engagement_id=button.get("engagement_id", offered.engagement_id),
        intent_hint=Intent(button["intent"]) if "intent" in button else None,
        spoken=offered.spoken and "say" not in button,
        taking_up=offered,
    )
    return _reply(request, turn)


@require_POST
def answer_proposal(request: HttpRequest, turn_id: UUID) -> HttpResponse:
    accept = request.POST.get("accept") == "yes"
    return _reply(request, turns.answer_proposal(actor=actor_of(request), turn_id=turn_id, accept=accept))


@require_GET
def proposal_is_open(request: HttpRequest, turn_id: UUID) -> HttpResponse:
    """204 leaves its Yes and No where they are, and an empty reply takes their place."""
    proposals = get_turn(person=person_of(request), turn_id=turn_id).proposals.all()
    return HttpResponse(status=204 if any(proposal.is_open for proposal in proposals) else 200)


def _reply(request: HttpRequest, turn: Turn) -> HttpResponse:
    if turn.go_to:
        response: HttpResponse = HttpResponseClientRedirect(turn.go_to)
    else:
        response = render(request, "companion/turns.html", {"turns": shown([turn], person=person_of(request))})
    response["Turn-Stored"] = str(turn.id)
    return trigger_client_event(response, "notes-changed") if turn.changed else response


def _page(request: HttpRequest, newest_first: QuerySet[Turn]) -> dict[str, Any]:
    found = list(newest_first[: TURNS_PER_PAGE + 1])
    page = found[:TURNS_PER_PAGE]
    return {"turns": shown(page, person=person_of(request)), "oldest": page[-1] if len(found) > len(page) else None}


def _setting(request: HttpRequest, engagement_id: UUID | None) -> dict[str, Any]:
    """What the line under the message box shows."""
    person = person_of(request)
    if engagement_id:
        place = access_engagement(actor=actor_of(request), engagement_id=engagement_id).engagement
    return {
        "place": place if engagement_id else focus_of(person=person),
        "space": person.space,
        "personal_held": tally_of(person.space).held,
        "preferences": settings_of(person=person),
    }
