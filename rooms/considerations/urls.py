from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.considerations import api, views

PAGE = f"{PROJECT}/considerations/<uuid:consideration_id>"
ONE = f"{PROJECT_API}/considerations/<uuid:consideration_id>"

app_name = "considerations"
urlpatterns = [
    path(f"{PROJECT}/considerations", views.index, name="list"),
    path(f"{PROJECT}/considerations/new", views.create, name="create"),
    path(f"{PROJECT}/considerations/patterns", views.patterns, name="patterns"),
    path(PAGE, views.detail, name="detail"),
    path(f"{PAGE}/comment", views.comment, name="comment"),
    path(f"{PAGE}/summarise", views.summarise, name="summarise"),
    path(f"{PAGE}/surface", views.surface, name="surface"),
    path(f"{PAGE}/dive", views.dive, name="dive"),
    path(f"{PAGE}/close", views.close, name="close"),
    path(f"{PROJECT_API}/considerations", route(api.list_considerations, api.create_consideration)),
    path(f"{PROJECT_API}/dismissal-patterns", route(api.list_dismissal_patterns)),
    path(f"{PROJECT_API}/waiting-breaches", route(api.list_waiting_breaches)),
    path(ONE, route(api.read_consideration)),
    path(f"{ONE}/comments", route(api.list_consideration_comments, api.comment_on_consideration)),
    path(f"{ONE}/summarise", route(api.summarise_consideration)),
    path(f"{ONE}/surface", route(api.surface_consideration)),
    path(f"{ONE}/related", route(api.dive_into_consideration)),
    path(f"{ONE}/close", route(api.close_consideration)),
]
