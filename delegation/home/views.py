from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from delegation.home import visits
from delegation.home.selectors import first_empty_project, overview_for
from delegation.inbox.selectors import failed_jobs, recent_acts, running_jobs
from loomworks.record.access import projects_of
from loomworks.web.pages import is_htmx, person_of
from rooms.memory.registers.selectors import rows_of_entries

JOBS_SHOWN = 6


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    overview = overview_for(person, since=visits.last_here(person))
    news = overview.news
    context = {
        "overview": overview,
        "news": news,
        "action_rows": rows_of_entries(overview.actions.first, person=person),
        "decision_rows": rows_of_entries(news.decisions, person=person),
        "mark": visits.token_for(person, news.until),
        "has_projects": projects_of(person).exists(),
        "empty_project": first_empty_project(person),
        "running": running_jobs(person=person)[:JOBS_SHOWN],
        "failed": failed_jobs(person=person)[:JOBS_SHOWN],
        "recent": recent_acts(person=person),
    }
    response = render(request, "home/page.html", context)
    if _is_looked_at(request):
        visits.note_visit(person=person, since=news.since, seen=news.until)
    return response


@require_POST
def seen(request: HttpRequest) -> HttpResponse:
    visits.mark_seen(person=person_of(request), token=request.POST.get("mark", ""))
    return redirect("home:page")


def _is_looked_at(request: HttpRequest) -> bool:
    """The page fetches itself for its figures, and a browser may fetch it while its address is still being typed."""
    return request.method == "GET" and not is_htmx(request) and "prefetch" not in request.headers.get("Sec-Purpose", "")
