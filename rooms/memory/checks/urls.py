from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.memory.checks import api, views

app_name = "checks"
urlpatterns = [
    path(f"{PROJECT}/checks", views.check, name="check"),
    path(f"{PROJECT}/checks/<uuid:check_id>", views.detail, name="detail"),
    path(f"{PROJECT}/checks/<uuid:check_id>/forget", views.forget, name="forget"),
    path(f"{PROJECT_API}/checks", route(api.check_text, api.list_checks)),
    path(f"{PROJECT_API}/checks/file", route(api.check_file)),
    path(f"{PROJECT_API}/checks/<uuid:check_id>", route(api.read_check)),
    path(f"{PROJECT_API}/checks/<uuid:check_id>/forget", route(api.forget_check)),
]
