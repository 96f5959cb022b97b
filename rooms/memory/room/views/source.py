"""Review at volume: a source's notes by section, beside the passages that they came from."""

from dataclasses import replace
from uuid import UUID

from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, person_of, project_page, valid_data
from rooms.memory import selectors
from rooms.memory.conflicts.selectors import live_flags
from rooms.memory.decisions import marking
from rooms.memory.models import Source, State
from rooms.memory.room import forms
from rooms.memory.room.cards import cards_for
from rooms.memory.room.decisions import VERBS, decide_source
from rooms.memory.room.sections import sections_of, sections_to_review
from rooms.memory.room.selectors import CountedSource, with_counts
from rooms.memory.room.views.paging import BY_PLACE, queue_page
from rooms.memory.room.views.room import check_context, report_decided
from rooms.memory.uploads.waiting import set_aside

NOTES_PER_PAGE = 80  # Their ids must fit in the address that asks after their checks.


def _counted(access: Access, source: Source) -> tuple[CountedSource, int]:
    """Without its boilerplate, which is counted apart."""
    (counted,) = with_counts(access.engagement, [source])
    aside = set_aside([access.engagement]).filter(assertion__source=source).count()
    return replace(counted, held=counted.held - aside), aside


@project_page(Right.READ)
def source(request: HttpRequest, access: Access, source_id: UUID) -> HttpResponse:
    found = selectors.get_source(engagement=access.engagement, source_id=source_id)
    counted, aside = _counted(access, found)
    reviewing = request.GET.get("show", "held" if counted.held else "saved") == "held"
    versions = (
        selectors.all_versions().filter(assertion__source=found).order_by("assertion__place", "status__display_number")
    )
    if reviewing:
        held = versions.filter(status__state=State.HELD).exclude(id__in=set_aside([access.engagement]).values("id"))
        page = queue_page(request, held, count=counted.held, order=BY_PLACE, size=NOTES_PER_PAGE)
    else:
        page = paginate(
            request, versions.filter(status__state=State.COMMITTED), count=counted.saved, size=NOTES_PER_PAGE
        )
    cards = cards_for(page.rows, person=person_of(request))
    context = {
        "access": access,
        "source": found,
        "counted": counted,
        "set_aside": aside,
        "reviewing": reviewing,
        "page": page,
        "sections": sections_to_review(found, cards) if reviewing else sections_of(cards),
        "flagged": live_flags()
        .filter(held__assertion__source=found)
        .aggregate(notes=Count("held", distinct=True))["notes"],
        **check_context(cards),
    }
    return render(request, "memory/source.html", context)


@project_page(Right.READ)
def tabs(request: HttpRequest, access: Access, source_id: UUID) -> HttpResponse:
    counted, _ = _counted(access, selectors.get_source(engagement=access.engagement, source_id=source_id))
    return render(
        request, "memory/source_tabs.html", {"counted": counted, "reviewing": request.GET.get("show") == "held"}
    )


@project_page(Right.DECIDE, "POST")
def decide_all(request: HttpRequest, access: Access, source_id: UUID, verb: str) -> HttpResponse:
    found = selectors.get_source(engagement=access.engagement, source_id=source_id)
    data = valid_data(forms.SourceDecisionForm(request.POST))
    data["leave_boilerplate"] = verb == "commit"
    count = decide_source(engagement=access.engagement, actor=access.actor, source=found, verb=verb, **data)
    return report_decided(request, access, verb, count)


@project_page(Right.DECIDE, "POST")
def decide_section(request: HttpRequest, access: Access, verb: str) -> HttpResponse:
    """Exactly the cards that the section shows. Each is swapped where it stands, so the person keeps their place."""
    items = valid_data(forms.ShownNotesForm(request.POST))["item"]
    decided = VERBS[verb](engagement=access.engagement, actor=access.actor, items=items)
    return render(request, "memory/decided.html", {"cards": cards_for(decided, person=person_of(request))})


@project_page(Right.DECIDE, "POST")
def mark_internal(request: HttpRequest, access: Access, source_id: UUID) -> HttpResponse:
    data = valid_data(forms.InternalForm(request.POST))
    marked = marking.mark_source(engagement=access.engagement, actor=access.actor, source_id=source_id, **data)
    messages.success(request, f"This source is {'now' if marked.internal else 'no longer'} internal.")
    return redirect("memory:source", access.engagement.id, source_id)
