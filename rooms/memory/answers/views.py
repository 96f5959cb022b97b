from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.vary import vary_on_headers

from loomworks.record.access import Access, Right
from loomworks.web.pages import is_htmx, project_page, valid_data
from rooms.memory.answers.actions import answer_question
from rooms.memory.answers.followups import Exchange, needed_by
from rooms.memory.moments import position_at, time_at


class FollowUpForm(forms.Form):
    after = forms.UUIDField(label="The last answer", required=False)


@vary_on_headers("HX-Request")
@project_page(Right.READ, "GET", "HEAD", "POST")
def ask(request: HttpRequest, access: Access) -> HttpResponse:
    """The address holds the question and those that it leans on, so Back and a shared link give the same answer."""
    given = request.POST if request.method == "POST" else request.GET
    question, moment = given.get("question", ""), given.get("as_of", "").strip()
    as_of = position_at(access.engagement, moment) if moment else None
    then = None if as_of is None else time_at(access.engagement, as_of)
    context = {"access": access, "question": question, "moment": moment, "as_of": as_of, "then": then}
    if request.method == "POST" or (question.strip() and request.method == "GET"):
        last_answer = valid_data(FollowUpForm(given))["after"]
        earlier = [Exchange(each, last_answer) for each in given.getlist("earlier")]
        context["answer"] = answer_question(
            engagement=access.engagement,
            actor=access.actor,
            question=question,
            earlier=earlier,
            with_own_space=True,
            as_of=as_of,
        )
        context["asked_so_far"] = [*needed_by(question, earlier), question]
    return render(request, "answers/asked.html" if is_htmx(request) else "answers/ask.html", context)
