from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, project_page, valid_data
from rooms.considerations import actions, decisions
from rooms.considerations.models import Consideration
from rooms.considerations.patterns import dismissal_patterns
from rooms.considerations.related import deeper_dive
from rooms.considerations.selectors import (
    comments_on,
    considerations_in,
    get_consideration,
    people_in,
    waiting_breaches,
)
from rooms.memory.selectors import current_version, get_assertion


class NarrowingForm(forms.Form):
    show = forms.ChoiceField(choices=Consideration.State.choices, required=False)
    note = forms.UUIDField(required=False)
    shape = forms.UUIDField(required=False)


class RaiseForm(forms.Form):
    question = forms.CharField()
    detail = forms.CharField(required=False)
    assertion_id = forms.UUIDField(required=False)


class SurfaceForm(forms.Form):
    person_id = forms.UUIDField(label="Person")


class CloseForm(forms.Form):
    version = forms.IntegerField()
    outcome = forms.CharField()
    rationale = forms.CharField(required=False)


@project_page(Right.READ)
def index(request: HttpRequest, access: Access) -> HttpResponse:
    asked = valid_data(NarrowingForm(request.GET))
    found, show, note = considerations_in(access.engagement), "", None
    if asked["note"]:
        note = current_version(get_assertion(engagement=access.engagement, assertion_id=asked["note"]))
        found = found.filter(note__assertion=asked["note"])
    elif asked["shape"]:
        found = found.filter(shape_id=asked["shape"])
    else:
        show = asked["show"] or Consideration.State.OPEN
        found = found.filter(state=show)
    context = {"access": access, "page": paginate(request, found), "show": show, "note": note}
    context["waiting"] = waiting_breaches(access.engagement).count() if show == Consideration.State.OPEN else 0
    return render(request, "considerations/index.html", context)


@project_page(Right.READ)
def patterns(request: HttpRequest, access: Access) -> HttpResponse:
    context = {"access": access, "patterns": dismissal_patterns(access.engagement), "show": "patterns"}
    return render(request, "considerations/patterns.html", context)


@project_page(Right.ADD, "POST")
def create(request: HttpRequest, access: Access) -> HttpResponse:
    asked = valid_data(RaiseForm(request.POST))
    return redirect(actions.raise_by_hand(engagement=access.engagement, actor=access.actor, **asked))


@project_page(Right.READ)
def detail(request: HttpRequest, access: Access, consideration_id: UUID) -> HttpResponse:
    consideration = get_consideration(engagement=access.engagement, consideration_id=consideration_id)
    context = {
        "access": access,
        "consideration": consideration,
        "page": paginate(request, comments_on(consideration), size=200),
        "members": people_in(access.engagement),
    }
    return render(request, "considerations/detail.html", context)


@project_page(Right.READ)
def dive(request: HttpRequest, access: Access, consideration_id: UUID) -> HttpResponse:
    notes = deeper_dive(get_consideration(engagement=access.engagement, consideration_id=consideration_id))
    return render(request, "considerations/dive.html", {"access": access, "notes": notes})


@project_page(Right.ADD, "POST")
def comment(request: HttpRequest, access: Access, consideration_id: UUID) -> HttpResponse:
    text = request.POST.get("text", "")
    actions.add_comment(engagement=access.engagement, actor=access.actor, consideration_id=consideration_id, text=text)
    return redirect("considerations:detail", access.engagement.id, consideration_id)


@project_page(Right.ADD, "POST")
def summarise(request: HttpRequest, access: Access, consideration_id: UUID) -> HttpResponse:
    done = actions.summarise(engagement=access.engagement, actor=access.actor, consideration_id=consideration_id)
    return render(request, "considerations/summary.html", {"consideration": done})


@project_page(Right.ADD, "POST")
def surface(request: HttpRequest, access: Access, consideration_id: UUID) -> HttpResponse:
    asked = valid_data(SurfaceForm(request.POST))
    done = actions.surface(engagement=access.engagement, actor=access.actor, consideration_id=consideration_id, **asked)
    return render(request, "considerations/about.html", {"consideration": done})


@project_page(Right.DECIDE, "POST")
def close(request: HttpRequest, access: Access, consideration_id: UUID) -> HttpResponse:
    asked = valid_data(CloseForm(request.POST))
    closed = decisions.close_consideration(
        engagement=access.engagement, actor=access.actor, consideration_id=consideration_id, **asked
    )
    if "in_place" in request.POST:
        return render(request, "considerations/card.html", {"consideration": closed})
    return redirect(closed)
