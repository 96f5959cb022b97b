from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.manifestation import api, views

ROOM = f"{PROJECT}/manifestation"
ONE = f"{ROOM}/<uuid:manifestation_id>"
ONE_API = f"{PROJECT_API}/manifestations/<uuid:manifestation_id>"

app_name = "manifestation"
urlpatterns = [
    path(ROOM, views.room, name="room"),
    path(f"{ROOM}/derive", views.derive, name="derive"),
    path(f"{ROOM}/preview", views.preview, name="preview"),
    path(ONE, views.detail, name="detail"),
    path(f"{ONE}/diff", views.compare, name="compare"),
    path(f"{ONE}/derive", views.derive_preview, name="derive_preview"),
    path(f"{ONE}/discard", views.discard_preview, name="discard_preview"),
    path(f"{ONE}/groups", views.add_group, name="add_group"),
    path(f"{ONE}/groups/<uuid:group_id>", views.group, name="group"),
    path(f"{ONE}/groups/<uuid:group_id>/change", views.change_group, name="change_group"),
    path(f"{ONE}/groups/<uuid:group_id>/move", views.move_notes, name="move_notes"),
    path(f"{PROJECT_API}/manifestations", route(api.list_manifestations, api.derive_manifestation)),
    path(f"{PROJECT_API}/manifestations/previews", route(api.list_previews, api.create_preview)),
    path(ONE_API, route(api.read_manifestation)),
    path(f"{ONE_API}/diff", route(api.compare_manifestations)),
    path(f"{ONE_API}/derive", route(api.derive_preview)),
    path(f"{ONE_API}/discard", route(api.discard_preview)),
    path(f"{ONE_API}/groups", route(api.add_preview_group)),
    path(f"{ONE_API}/groups/<uuid:group_id>", route(api.change_preview_group)),
    path(f"{ONE_API}/groups/<uuid:group_id>/notes", route(api.move_notes_in_preview)),
]
