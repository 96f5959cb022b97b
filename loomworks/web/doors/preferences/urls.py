from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.doors.preferences import api, views
from loomworks.web.pages import PROJECT

app_name = "preferences"
urlpatterns = [
    path("settings", views.settings, name="settings"),
    path("filters", views.save_filter, name="save_filter"),
    path("filters/<uuid:filter_id>/delete", views.delete_filter, name="delete_filter"),
    path(f"{PROJECT}/tags", views.tags, name="tags"),
    path("api/v1/me/settings", route(api.read_my_settings, api.change_my_settings)),
    path("api/v1/me/filters", route(api.list_saved_filters, api.save_project_filter)),
    path("api/v1/me/filters/<uuid:filter_id>", route(api.delete_saved_filter)),
    path(f"{PROJECT_API}/tags", route(api.read_my_tags, api.replace_my_tags)),
]
