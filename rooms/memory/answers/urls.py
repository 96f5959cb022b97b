from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.memory.answers import api, views

app_name = "answers"
urlpatterns = [
    path(f"{PROJECT}/ask", views.ask, name="ask"),
    path(f"{PROJECT_API}/answers", route(api.ask_memory)),
    path(f"{PROJECT_API}/answers/<uuid:answer_id>", route(api.read_answer)),
]
