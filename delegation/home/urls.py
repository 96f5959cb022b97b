from django.urls import path

from delegation.home import api, views
from loomworks.web.api.operations import route

app_name = "home"
urlpatterns = [
    path("", views.home, name="page"),
    path("home/seen", views.seen, name="seen"),
    path("api/v1/me/home", route(api.read_home)),
    path("api/v1/me/home/seen", route(api.mark_home_seen)),
]
