from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from loomworks.engagements.models import Designation
from loomworks.record.access import Access, Right
from loomworks.teams.briefs.decisions import start_project
from loomworks.teams.decisions import membership as decisions
from loomworks.teams.preferences import selectors
from loomworks.teams.preferences.filters import ProjectFilter
from loomworks.web.doors.preferences.forms import ProjectFilterForm
from loomworks.web.doors.teams.forms import NewProjectForm
from loomworks.web.pages import actor_of, paginate, person_of, project_page, valid_data

ACTIVITY_DAYS = {1, 7, 30}


@require_safe
def project_list(request: HttpRequest) -> HttpResponse:
    person, criteria = person_of(request), ProjectFilter(**valid_data(ProjectFilterForm(request.GET)))
    page = paginate(request, selectors.filter_projects(person=person, criteria=criteria))
    tags, needing = selectors.tags_of(person=person), set(selectors.projects_needing(person))
    saved = [(each, ProjectFilter.of(each)) for each in selectors.saved_filters(person=person)]
    context = {
        "page": page,
        "rows": [(row, Designation(row.designation), tags.get(row.id, []), row.id in needing) for row in page.rows],
        "criteria": criteria,
        "saved": saved,
        "chosen": next((each for each, its_criteria in saved if its_criteria == criteria), None),
        "tags": sorted({criteria.tag}.union(*tags.values()) - {""}),
        "designations": Designation.choices,
        "activity_days": sorted(ACTIVITY_DAYS | {criteria.active_days or 1}),
    }
    return render(request, "teams/projects.html", context)


@require_http_methods(["GET", "HEAD", "POST"])
def new_project(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return render(request, "teams/new_project.html", {"form": NewProjectForm()})
    data = valid_data(NewProjectForm(request.POST))
    name, candidate = data.pop("name"), data.pop("candidate")
    engagement = start_project(name=name, actor=actor_of(request), parts=data, candidate=candidate)
    return redirect("briefs:brief" if candidate else "memory:room", engagement.id)


@project_page(Right.READ)
def project_settings(request: HttpRequest, access: Access) -> HttpResponse:
    decisions.refuse_personal(access.engagement)
    tags = selectors.tags_of(person=person_of(request)).get(access.engagement.id, [])
    return render(request, "teams/project_settings.html", {"access": access, "tags": tags})


@project_page(Right.MANAGE, "POST")
def rename(request: HttpRequest, access: Access) -> HttpResponse:
    decisions.rename_engagement(engagement=access.engagement, actor=access.actor, name=request.POST.get("name", ""))
    messages.success(request, f"The project is now called {access.engagement.name}.")
    return redirect("teams:project_settings", access.engagement.id)


@project_page(Right.MANAGE, "POST")
def archive(request: HttpRequest, access: Access) -> HttpResponse:
    decisions.archive_engagement(engagement=access.engagement, actor=access.actor)
    return redirect("teams:project_settings", access.engagement.id)


@project_page(Right.MANAGE, "POST")
def restore(request: HttpRequest, access: Access) -> HttpResponse:
    decisions.restore_engagement(engagement=access.engagement, actor=access.actor)
    messages.success(request, f"{access.engagement.name} is restored.")
    return redirect("memory:room", access.engagement.id)
