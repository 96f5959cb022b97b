from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from loomworks.record.access import Access, Right
from loomworks.web.pages import is_htmx, project_page
from rooms.memory.answers.actions import answer_question
from rooms.memory.moments import position_at, time_at


@project_page(Right.READ, "GET", "HEAD", "POST")
def ask(request: HttpRequest, access: Access) -> HttpResponse:
    given = request.POST if request.method == "POST" else request.GET
    question, moment = given.get("question", ""), given.get("as_of", "").strip()
    as_of = position_at(access.engagement, moment) if moment else None
    then = None if as_of is None else time_at(access.engagement, as_of)
    context = {"access": access, "question": question, "moment": moment, "as_of": as_of, "then": then}
    if request.method == "POST":
        context["answer"] = answer_question(
            engagement=access.engagement, actor=access.actor, question=question, as_of=as_of
        )
    return render(request, "answers/asked.html" if is_htmx(request) else "answers/ask.html", context)
