from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.doors.briefs import api, views
from loomworks.web.pages import PROJECT

app_name = "briefs"
urlpatterns = [
    path(f"{PROJECT}/brief", views.brief, name="brief"),
    path(f"{PROJECT}/brief/amend", views.amend, name="amend"),
    path(f"{PROJECT}/brief/review", views.review, name="review"),
    path(f"{PROJECT}/brief/history", views.history, name="history"),
    path(f"{PROJECT}/brief/finalise", views.finalise, name="finalise"),
    path(f"{PROJECT}/brief/findings/<uuid:finding_id>/waive", views.waive, name="waive"),
    path(f"{PROJECT_API}/seed", route(api.read_seed, api.amend_seed)),
    path(f"{PROJECT_API}/seed/versions", route(api.list_seed_versions)),
    path(f"{PROJECT_API}/seed/finalise", route(api.finalise_seed)),
    path(f"{PROJECT_API}/seed/findings/<uuid:finding_id>/waive", route(api.waive_seed_finding)),
]
