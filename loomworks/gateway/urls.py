from django.urls import path

from loomworks.api.operations import route
from loomworks.gateway import api, views

app_name = "gateway"
urlpatterns = [
    path("settings/usage", views.usage, name="usage"),
    path("api/v1/me/usage", route(api.read_usage)),
]
