from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from loomworks.record.access import Access, Right
from loomworks.web.pages import is_htmx, project_page
from rooms.memory.checks import actions
from rooms.memory.checks.selectors import checks_of, get_check, report_of
from rooms.memory.checks.sentences import MOST_SENTENCES

CHECKS_LISTED = 10


@project_page(Right.READ, "GET", "HEAD", "POST")
def check(request: HttpRequest, access: Access) -> HttpResponse:
    engagement, actor, text, report = access.engagement, access.actor, request.POST.get("text", ""), None
    if file := request.FILES.get("file"):
        data = file.read(actions.LARGEST_FILE + 1)
        report = actions.check_file(engagement=engagement, actor=actor, name=file.name or "", data=data)
    elif request.method == "POST":
        report = actions.check_text(engagement=engagement, actor=actor, text=text)
    context = {
        "access": access,
        "text": text,
        "report": report,
        "most_sentences": MOST_SENTENCES,
        "largest_file": actions.LARGEST_FILE,
        "stored": checks_of(engagement=engagement, actor=actor).defer("findings")[:CHECKS_LISTED],
    }
    return render(request, "checks/report.html" if report and is_htmx(request) else "checks/check.html", context)


@project_page(Right.READ)
def detail(request: HttpRequest, access: Access, check_id: UUID) -> HttpResponse:
    found = get_check(engagement=access.engagement, actor=access.actor, check_id=check_id)
    template = "checks/report.html" if is_htmx(request) else "checks/detail.html"
    return render(request, template, {"access": access, "report": report_of(found)})


@project_page(Right.READ, "POST")
def forget(request: HttpRequest, access: Access, check_id: UUID) -> HttpResponse:
    actions.forget_check(engagement=access.engagement, actor=access.actor, check_id=check_id)
    return redirect("checks:check", access.engagement.id)
