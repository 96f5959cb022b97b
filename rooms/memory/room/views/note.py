"""A note's own page."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.errors import NotFound
from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, person_of, project_page, valid_data
from rooms.memory import selectors
from rooms.memory.decisions import marking
from rooms.memory.models import Assertion, State
from rooms.memory.room import forms
from rooms.memory.room.cards import cards_for
from rooms.memory.room.story import story_of


@project_page(Right.READ)
def note(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    assertion = selectors.get_assertion(engagement=access.engagement, assertion_id=assertion_id)
    versions = selectors.history(assertion)
    current, held = selectors.current_version(assertion), selectors.version_in(versions, State.HELD)
    context = {
        "access": access,
        "note": assertion,
        "v": current,
        "held": cards_for([held], person=person_of(request))[0] if held else None,
        "is_live": current.state in (State.HELD, State.COMMITTED),
        "page": paginate(request, story_of(assertion, versions)[::-1]),
    }
    return render(request, "memory/note.html", context)


@project_page(Right.READ)
def by_number(request: HttpRequest, access: Access, number: int) -> HttpResponse:
    found = Assertion.objects.filter(engagement=access.engagement, display_number=number).first()
    if found is None:
        raise NotFound(selectors.NO_SUCH_NOTE)
    return redirect("memory:note", access.engagement.id, found.id)


@project_page(Right.DECIDE, "POST")
def mark_internal(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    data = valid_data(forms.InternalForm(request.POST))
    marked = marking.mark_note(engagement=access.engagement, actor=access.actor, assertion_id=assertion_id, **data)
    messages.success(request, f"{marked} is {'now' if marked.is_internal else 'no longer'} internal.")
    return redirect("memory:note", access.engagement.id, assertion_id)


@project_page(Right.DECIDE, "POST")
def review_date(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    data = valid_data(forms.ReviewDateForm(request.POST))
    dated = marking.set_review_date(engagement=access.engagement, actor=access.actor, assertion_id=assertion_id, **data)
    messages.success(
        request, f"{dated} will come to the inbox on that day." if dated.review_by else f"{dated} has no review date."
    )
    return redirect("memory:note", access.engagement.id, assertion_id)
