from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from loomworks.record.access import Access, Right
from loomworks.teams.preferences import actions
from loomworks.teams.preferences.filters import ProjectFilter
from loomworks.teams.preferences.selectors import settings_of
from loomworks.web.doors.preferences.forms import ProjectFilterForm, SettingsForm
from loomworks.web.pages import person_of, project_page, valid_data


@require_http_methods(["GET", "HEAD", "POST"])
def settings(request: HttpRequest) -> HttpResponse:
    person = person_of(request)
    if request.method == "POST":
        actions.tune_settings(person=person, values=valid_data(SettingsForm(request.POST)))
        messages.success(request, "Your preferences are saved.")
        return redirect("preferences:settings")
    return render(request, "preferences/settings.html", {"form": SettingsForm(initial=settings_of(person=person))})


@project_page(Right.READ, "POST")
def tags(request: HttpRequest, access: Access) -> HttpResponse:
    actions.set_tags(engagement=access.engagement, actor=access.actor, names=request.POST.get("tags", "").split(","))
    messages.success(request, "Your tags are saved.")
    return redirect("teams:project_settings", access.engagement.id)


@require_POST
def save_filter(request: HttpRequest) -> HttpResponse:
    criteria = ProjectFilter(**valid_data(ProjectFilterForm(request.POST)))
    saved = actions.save_filter(person=person_of(request), name=request.POST.get("name", ""), criteria=criteria)
    messages.success(request, f"The filter “{saved.name}” is saved.")
    return redirect(ProjectFilter.of(saved).url)


@require_POST
def delete_filter(request: HttpRequest, filter_id: UUID) -> HttpResponse:
    actions.delete_filter(person=person_of(request), filter_id=filter_id)
    messages.success(request, "The filter is deleted.")
    return redirect("teams:projects")
