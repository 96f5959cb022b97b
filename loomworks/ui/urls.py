from django.urls import path

from loomworks.ui import views
from loomworks.web.pages import PROJECT

app_name = "ui"
urlpatterns = [
    path(f"{PROJECT}/tabs", views.tabs, name="tabs"),
    path("space/badge", views.space_badge, name="space_badge"),
]
