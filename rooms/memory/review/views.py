"""The review's page: one list at a time, under a head that says what confirming would save."""

from collections.abc import Callable
from functools import partial
from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect, HttpResponseClientRefresh

from loomworks.errors import NotFound
from loomworks.limits import LARGEST_NUMBER
from loomworks.record.access import Access, Right
from loomworks.text import counted
from loomworks.web.pages import paginate, person_of, project_page, valid_data
from rooms.memory.readings.decisions.notes import parse_day, set_boilerplate
from rooms.memory.readings.vocabulary import Kind
from rooms.memory.registers.selectors import rows_for
from rooms.memory.review import decisions
from rooms.memory.review.selectors import Review, Versions, boilerplate_in, in_file_order
from rooms.memory.room.cards import cards_for
from rooms.memory.room.views.paging import queue_page
from rooms.memory.room.views.room import check_context
from rooms.memory.uploads.selectors import get_drop
from rooms.memory.uploads.waiting import latest_dropped, set_aside

Context = dict[str, Any]


class SeenDropForm(forms.Form):
    position = forms.IntegerField(min_value=0, max_value=LARGEST_NUMBER)


class ConfirmationForm(SeenDropForm):
    keeping_both = forms.BooleanField(required=False)


class RestoringForm(forms.Form):
    drop_id = forms.UUIDField(required=False)


class DayForm(forms.Form):
    said_on = forms.CharField(label="The day")


def _cards(request: HttpRequest, review: Review, versions: Versions, name: str) -> Context:
    page = queue_page(request, in_file_order(versions), count=review.counts[name], show=name)
    cards = cards_for(page.rows, person=review.person)
    return {"page": page, "cards": cards, "part": "cards", **check_context(cards)}


def _entries(kind: str, request: HttpRequest, review: Review) -> Context:
    page = paginate(request, review.entries(kind).values_list("id", flat=True))
    return {"page": page, "rows": rows_for(page.rows, person=review.person), "part": "entries"}


def _files(request: HttpRequest, review: Review) -> Context:
    first = review.files_to_check
    files = [*first, *(file for file in review.progress.files if file not in first)]
    return {"page": paginate(request, files), "part": "files"}


# In the order of the tabs. The review opens on the first of `LEADING` that has anything in it.
TABS: dict[str, tuple[str, Callable[[HttpRequest, Review], Context]]] = {
    "contradictions": ("Contradictions", lambda request, it: _cards(request, it, it.flagged, "contradictions")),
    **{f"{kind}s": (f"{kind}s".capitalize(), partial(_entries, kind)) for kind in Kind.values},
    "days": ("Days", lambda request, it: {"page": paginate(request, it.day_questions), "part": "days"}),
    "files": ("Files", _files),
    "notes": ("All notes", lambda request, it: _cards(request, it, it.waiting, "notes")),
    "set_aside": (
        "Set aside",
        lambda request, it: {"page": paginate(request, boilerplate_in(it.set_aside)), "part": "set_aside"},
    ),
}
LEADING = ("contradictions", *(f"{kind}s" for kind in Kind.values), "notes")


def _head(request: HttpRequest, access: Access, drop_id: UUID, position: int) -> Context:
    review = Review(get_drop(engagement=access.engagement, drop_id=drop_id), person_of(request), position)
    counts = review.counts
    show = request.GET.get("show") or next((name for name in LEADING if counts[name]), "files")
    if show not in TABS:
        raise NotFound("A review has no such list.")
    tabs = [(name, label, counts[name]) for name, (label, _) in TABS.items() if counts[name] or name == show]
    later = latest_dropped().filter(source__in=review.drop.uploads.values("source")).exclude(drop=review.drop)
    return {
        "access": access,
        "review": review,
        "counts": counts,
        "show": show,
        "tabs": tabs,
        "later": later.select_related("drop").order_by("created_at").last(),
        "doubts": sum(bool(question.choices) for question in review.day_questions),
    }


@project_page(Right.READ)
def page(request: HttpRequest, access: Access, drop_id: UUID) -> HttpResponse:
    context = _head(request, access, drop_id, access.engagement.position)
    if context["review"].is_reading:
        return render(request, "review/reading.html", context)
    return render(request, "review/page.html", context | TABS[context["show"]][1](request, context["review"]))


@project_page(Right.READ)
def head(request: HttpRequest, access: Access, drop_id: UUID) -> HttpResponse:
    """The counts again after a correction. The position stays that of the page, which is what the person saw."""
    return render(request, "review/head.html", _head(request, access, drop_id, **valid_data(SeenDropForm(request.GET))))


@project_page(Right.READ)
def progress(request: HttpRequest, access: Access, drop_id: UUID) -> HttpResponse:
    drop = get_drop(engagement=access.engagement, drop_id=drop_id)
    review = Review(drop, person_of(request), access.engagement.position)
    if not review.is_reading:
        return HttpResponseClientRefresh()
    return render(request, "review/progress.html", {"review": review})


@project_page(Right.DECIDE, "POST")
def confirm(request: HttpRequest, access: Access, drop_id: UUID) -> HttpResponse:
    seen = valid_data(ConfirmationForm(request.POST))
    result = decisions.confirm_drop(engagement=access.engagement, actor=access.actor, drop_id=drop_id, **seen)
    return _decided(request, access, drop_id, result)


@project_page(Right.DECIDE, "POST")
def dismiss(request: HttpRequest, access: Access, drop_id: UUID) -> HttpResponse:
    seen = valid_data(SeenDropForm(request.POST))
    result = decisions.dismiss_drop(engagement=access.engagement, actor=access.actor, drop_id=drop_id, **seen)
    return _decided(request, access, drop_id, result)


def _decided(request: HttpRequest, access: Access, drop_id: UUID, result: decisions.DropResult) -> HttpResponse:
    messages.success(request, result.message)
    return HttpResponseClientRedirect(reverse("review:page", args=[access.engagement.id, drop_id]))


@project_page(Right.DECIDE, "POST")
def day(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    said_on = valid_data(DayForm(request.POST))["said_on"]
    decisions.settle_day(engagement=access.engagement, actor=access.actor, assertion_id=assertion_id, said_on=said_on)
    return render(request, "review/settled.html", {"message": f"Dated {parse_day(said_on)}."})


@project_page(Right.READ)
def all_set_aside(request: HttpRequest, access: Access) -> HttpResponse:
    found = paginate(request, boilerplate_in(set_aside([access.engagement])))
    return render(request, "review/all_set_aside.html", {"access": access, "page": found})


@project_page(Right.DECIDE, "POST")
def restore(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    where = valid_data(RestoringForm(request.POST))
    count = decisions.restore_boilerplate(
        engagement=access.engagement, actor=access.actor, assertion_id=assertion_id, **where
    )
    return render(request, "review/settled.html", {"message": f"Restored {counted(count, 'note')} to the review."})


@project_page(Right.DECIDE, "POST")
def put_aside(request: HttpRequest, access: Access, assertion_id: UUID) -> HttpResponse:
    set_boilerplate(engagement=access.engagement, actor=access.actor, assertion_ids=[assertion_id], is_boilerplate=True)
    return render(request, "review/settled.html", {"message": "Set aside.", "as_card": True})
