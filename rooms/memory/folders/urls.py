from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.memory.folders import api, views

FOLDER = f"{PROJECT_API}/folders/<uuid:folder_id>"

app_name = "folders"
urlpatterns = [
    path(f"{PROJECT}/folders", views.index, name="list"),
    path(f"{PROJECT}/folders/<uuid:folder_id>", views.detail, name="detail"),
    path(f"{PROJECT}/synced-files/<uuid:synced_file_id>/allow", views.allow, name="allow"),
    path(f"{PROJECT_API}/folders", route(api.list_folders)),
    path(f"{PROJECT_API}/folders/compare", route(api.compare_listing)),
    path(FOLDER, route(api.read_folder)),
    path(f"{FOLDER}/files", route(api.list_folder_files)),
    path(f"{FOLDER}/send", route(api.send_folder_files)),
    path(f"{FOLDER}/finish", route(api.finish_folder_sync)),
    path(f"{PROJECT_API}/synced-files/<uuid:synced_file_id>/allow", route(api.allow_synced_file)),
]
