"""The room's front page: one list at a time, under the box for adding a note."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from itertools import groupby
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from loomworks.errors import Invalid, NotFound
from loomworks.record.access import Access, Right
from loomworks.text import counted
from loomworks.web.pages import paginate, person_of, project_page, valid_data
from rooms.memory import actions, decisions, moments, selectors
from rooms.memory.conflicts.actions import request_check
from rooms.memory.conflicts.contradictions import contradicting_versions
from rooms.memory.conflicts.selectors import live_flags
from rooms.memory.models import Force, How, Tally
from rooms.memory.room import forms
from rooms.memory.room.cards import Card, cards_for
from rooms.memory.room.decisions import VERBS, add_dated
from rooms.memory.room.diff import word_diff
from rooms.memory.room.selectors import (
    held_by_source,
    listed,
    notes_by_source,
    sources_of,
    tallied,
    waiting_tally,
    within_days,
)
from rooms.memory.room.views.cards import card_reply
from rooms.memory.room.views.paging import BY_REVIEW_DAY, NEWEST_FIRST, page_of_rows, queue_page
from rooms.memory.uploads.waiting import WaitingDrops, set_aside

Context = dict[str, Any]
SOURCES_OFFERED = 8
DROPS_OFFERED = 3
DONE_WORDS = {"commit": "Saved", "discard": "Dismissed"}


def check_context(cards: list[Card]) -> Context:
    return {
        "awaiting": any(card.check == "pending" and not card.watches for card in cards),
        "partly_checked": any(card.check == "partial" for card in cards),
        "unchecked": any(card.check == "unchecked" for card in cards),
    }


def report_decided(request: HttpRequest, access: Access, verb: str, count: int) -> HttpResponse:
    messages.success(request, f"{DONE_WORDS[verb]} {counted(count, 'note')}.")
    if verb == "commit" and (waiting := contradicting_versions(access.engagement).count()):
        news = f"{counted(waiting, 'saved note')} may contradict another."
        messages.warning(request, f"{news} Replace one, or keep both, under Contradictions in Memory.")
    return HttpResponse(headers={"HX-Refresh": "true"})


def _held(request: HttpRequest, access: Access, tally: Tally) -> Context:
    aside, only = set_aside([access.engagement]).values("id"), request.GET.get("only")
    held = listed(access.engagement, "held").exclude(id__in=aside)
    flagged = held.filter(id__in=live_flags().filter(engagement=access.engagement).values("held_id"))
    narrowed = {"flagged": flagged, "loose": held.filter(assertion__source=None)}.get(only or "")
    queue, count = (held, tally.held) if narrowed is None else (narrowed, narrowed.count())
    page = queue_page(request, queue, count=count)
    cards = cards_for(page.rows, person=person_of(request))
    sources = held_by_source(access.engagement)
    groups = [(source, list(run)) for source, run in groupby(cards, lambda card: card.version.assertion.source)]
    return {
        "page": page,
        "groups": groups,
        "drops": WaitingDrops([access.engagement])[:DROPS_OFFERED],
        "only": None if narrowed is None else only,
        "flagged": flagged.count(),
        "sources": sources[:SOURCES_OFFERED],
        "more_sources": len(sources) > SOURCES_OFFERED,
        **check_context(cards),
    }


def _saved(request: HttpRequest, access: Access, tally: Tally) -> Context:
    moment = request.GET.get("as_of", "").strip()
    days = valid_data(forms.DaysForm(request.GET))
    narrowed = days["since"] or days["until"]
    if not moment:
        saved = within_days(listed(access.engagement, "committed").order_by("-status__display_number"), **days)
        return {"page": paginate(request, saved, count=None if narrowed else tally.saved), "days": days}
    position = moments.position_at(access.engagement, moment)
    stood = selectors.standing_versions(access.engagement, as_of=position).order_by("-status__committed_position")
    count = None if narrowed else moments.count_saved_between(access.engagement, 0, position)
    return {
        "page": paginate(request, within_days(stood, **days), count=count),
        "days": days,
        "position": position,
        "then": moments.time_at(access.engagement, position),
    }


def _ended(name: str) -> Callable[[HttpRequest, Access, Tally], Context]:
    def context(request: HttpRequest, access: Access, tally: Tally) -> Context:
        return {"page": paginate(request, listed(access.engagement, name).reverse(), count=tallied(tally, name))}

    return context


def _due(request: HttpRequest, access: Access, tally: Tally) -> Context:
    due = selectors.due_for_review([access.engagement])
    return {"page": queue_page(request, due, count=due.count(), order=BY_REVIEW_DAY, show="due")}


def _contradictions(request: HttpRequest, access: Access, tally: Tally) -> Context:
    flagged = contradicting_versions(access.engagement)
    page = queue_page(request, flagged, count=flagged.count(), order=NEWEST_FIRST, show="contradictions")
    return {"page": page, "cards": cards_for(page.rows, person=person_of(request))}


def _sources(request: HttpRequest, access: Access, tally: Tally) -> Context:
    page = paginate(request, sources_of(access.engagement))
    held = {row["id"]: row["held"] for row in held_by_source(access.engagement)}
    notes = notes_by_source(page.rows)
    return {"page": page, "sources": [(each, held.get(each.id, 0), notes.get(each.id, 0)) for each in page.rows]}


def _changes(request: HttpRequest, access: Access, tally: Tally) -> Context:
    since = request.GET.get("since", "").strip() or (timezone.localdate() - timedelta(days=7)).isoformat()
    start, end = moments.span_between(access.engagement, since, request.GET.get("until", ""))
    page = page_of_rows(request, moments.Changes(access.engagement, start, end))
    changes = [
        (change, word_diff(change.before.content, change.after.content) if change.before and change.after else [])
        for change in page.rows
    ]
    return {"page": page, "changes": changes, "since": since, "start": start, "end": end}


TABS = {
    "held": _held,
    "saved": _saved,
    "due": _due,
    "contradictions": _contradictions,
    "corrections": _ended("corrections"),
    "dismissed": _ended("discarded"),
    "sources": _sources,
    "changes": _changes,
}


def _tabs(request: HttpRequest, access: Access) -> Context:
    tally, aside = waiting_tally(access.engagement)
    usual = "held" if tally.held and not request.GET.get("as_of") else "saved"
    show = request.GET.get("show") or usual
    if show not in TABS:
        raise NotFound("Memory has no such list.")
    return {
        "access": access,
        "tally": tally,
        "set_aside": aside,
        "show": show,
        "due": selectors.due_for_review([access.engagement]).count(),
        "contradictions": contradicting_versions(access.engagement).count(),
    }


@project_page(Right.READ)
def room(request: HttpRequest, access: Access) -> HttpResponse:
    context = _tabs(request, access)
    try:
        context |= TABS[context["show"]](request, access, context["tally"])
    except Invalid as refusal:  # A date that cannot be read: say so beside the box that it was typed in.
        context["refusal"] = refusal.detail
    context |= {"list_template": f"memory/lists/{context['show']}.html", "forces": Force.choices}
    return render(request, "memory/room.html", context, status=400 if "refusal" in context else 200)


@project_page(Right.READ)
def tabs(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "memory/tabs.html", _tabs(request, access))


@project_page(Right.ADD, "POST")
def add(request: HttpRequest, access: Access) -> HttpResponse:
    data = valid_data(forms.NewNoteForm(request.POST))
    write = decisions.add_and_save if data["save"] else actions.add_note
    force = data["normative_force"] or Force.INFORMATIVE
    who: Context = {"engagement": access.engagement, "actor": access.actor}
    adding = partial(write, **who, content=data["content"], how=How.TYPED, normative_force=force)
    return card_reply(request, add_dated(adding, **who, said_on=data["said_on"]))


@project_page(Right.ADD, "POST")
def check(request: HttpRequest, access: Access) -> HttpResponse:
    request_check(engagement=access.engagement, actor=access.actor)
    return HttpResponse(headers={"HX-Refresh": "true"})


@project_page(Right.DECIDE, "POST")
def decide_shown(request: HttpRequest, access: Access, verb: str) -> HttpResponse:
    items = valid_data(forms.ShownNotesForm(request.POST))["item"]
    return report_decided(
        request, access, verb, len(VERBS[verb](engagement=access.engagement, actor=access.actor, items=items))
    )
