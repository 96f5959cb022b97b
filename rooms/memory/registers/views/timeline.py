from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import render

from loomworks.record.access import Access, Right
from loomworks.web.pages import paginate, project_page, valid_data
from rooms.memory.registers.forms import SubjectForm
from rooms.memory.registers.selectors import recent_subjects
from rooms.memory.registers.tables import timeline_file
from rooms.memory.timeline.selectors import MOST_NOTES, timeline_of

SUBJECTS_OFFERED = 16
RUNS_A_PAGE = 100


@project_page(Right.READ)
def timeline(request: HttpRequest, access: Access) -> HttpResponse:
    about = valid_data(SubjectForm(request.GET))["about"]
    context = {"access": access, "about": about, "most": MOST_NOTES}
    if about:
        found = timeline_of(engagement=access.engagement, subject=about)
        context |= {"timeline": found, "page": paginate(request, found.runs, size=RUNS_A_PAGE)}
    else:
        context["subjects"] = recent_subjects(access.engagement, most=SUBJECTS_OFFERED)
    return render(request, "registers/timeline.html", context)


@project_page(Right.READ)
def table(request: HttpRequest, access: Access) -> FileResponse:
    about = valid_data(SubjectForm(request.GET))["about"]
    return timeline_file(timeline_of(engagement=access.engagement, subject=about))
