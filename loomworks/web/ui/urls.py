from django.urls import path

from loomworks.web.pages import PROJECT
from loomworks.web.ui import views

app_name = "ui"
urlpatterns = [
    path(f"{PROJECT}/tabs", views.tabs, name="tabs"),
    path("space/badge", views.space_badge, name="space_badge"),
]
