from django.urls import path

from loomworks.web.api.operations import route
from rooms.example import api, views

app_name = "example"
urlpatterns = [
    path("projects/example", views.create, name="create"),
    path("api/v1/engagements/example", route(api.make_example_engagement)),
]
