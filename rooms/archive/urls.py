from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.archive import api, views

app_name = "archive"
urlpatterns = [
    path(f"{PROJECT}/export", views.project, name="project"),
    path(f"{PROJECT}/export/archive", views.export, name="export"),
    path(f"{PROJECT}/export/notes/<slug:form>", views.notes_file, name="notes_file"),
    path(f"{PROJECT}/erase", views.erase_project, name="erase_project"),
    path(f"{PROJECT}/erase/notes/<uuid:assertion_id>", views.erase_note, name="erase_note"),
    path(f"{PROJECT}/erase/sources/<uuid:source_id>", views.erase_source, name="erase_source"),
    path("import", views.import_page, name="import"),
    path(f"{PROJECT_API}/export", route(api.export_archive)),
    path(f"{PROJECT_API}/export/notes/<slug:form>", route(api.export_notes)),
    path(f"{PROJECT_API}/erase", route(api.erase_engagement)),
    path(f"{PROJECT_API}/assertions/<uuid:assertion_id>/erase", route(api.erase_assertion)),
    path(f"{PROJECT_API}/sources/<uuid:source_id>/erase", route(api.erase_source)),
    path(f"{PROJECT_API}/erase/preview", route(api.preview_engagement_erasure)),
    path(f"{PROJECT_API}/assertions/<uuid:assertion_id>/erase/preview", route(api.preview_assertion_erasure)),
    path(f"{PROJECT_API}/sources/<uuid:source_id>/erase/preview", route(api.preview_source_erasure)),
    path("api/v1/archives", route(api.import_archive)),
]
