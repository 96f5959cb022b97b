from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.memory.search import api, views

app_name = "search"
urlpatterns = [
    path("search", views.everywhere, name="everywhere"),
    path(f"{PROJECT}/search", views.results, name="results"),
    path(f"{PROJECT}/notes/<uuid:assertion_id>/related", views.related, name="related"),
    path("api/v1/search", route(api.search_all_projects)),
    path(f"{PROJECT_API}/search", route(api.search_project)),
    path(f"{PROJECT_API}/assertions/<uuid:assertion_id>/related", route(api.list_related_notes)),
]
