from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT
from rooms.memory.review import api, views

DROP = f"{PROJECT}/files/drops/<uuid:drop_id>"
NOTE = f"{PROJECT}/notes/<uuid:assertion_id>"
DROP_API = f"{PROJECT_API}/drops/<uuid:drop_id>"
NOTE_API = f"{PROJECT_API}/assertions/<uuid:assertion_id>"

app_name = "review"
urlpatterns = [
    path(DROP, views.page, name="page"),
    path(f"{DROP}/head", views.head, name="head"),
    path(f"{DROP}/progress", views.progress, name="progress"),
    path(f"{DROP}/confirm", views.confirm, name="confirm"),
    path(f"{DROP}/dismiss", views.dismiss, name="dismiss"),
    path(f"{PROJECT}/memory/set-aside", views.all_set_aside, name="set_aside"),
    path(f"{NOTE}/set-aside", views.put_aside, name="put_aside"),
    path(f"{NOTE}/restore", views.restore, name="restore"),
    path(f"{NOTE}/settle-day", views.day, name="day"),
    path(f"{DROP_API}/review", route(api.read_drop_review)),
    path(f"{DROP_API}/assertions", route(api.list_drop_notes)),
    path(f"{DROP_API}/register", route(api.list_drop_entries)),
    path(f"{DROP_API}/commit", route(api.commit_drop)),
    path(f"{DROP_API}/discard", route(api.discard_drop)),
    path(f"{PROJECT_API}/assertions/set-aside", route(api.list_set_aside)),
    path(f"{NOTE_API}/restore", route(api.restore_set_aside)),
    path(f"{NOTE_API}/settle-day", route(api.settle_note_day)),
]
