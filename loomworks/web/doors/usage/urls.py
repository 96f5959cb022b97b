from django.urls import path

from loomworks.web.api.operations import route
from loomworks.web.doors.usage import api, views

app_name = "gateway"
urlpatterns = [
    path("settings/usage", views.usage, name="usage"),
    path("api/v1/me/usage", route(api.read_usage)),
]
