from django.urls import path

from companion import api, views
from loomworks.web.api.operations import route

app_name = "companion"
urlpatterns = [
    path("companion/panel", views.panel, name="panel"),
    path("companion/status", views.status, name="status"),
    path("companion/say", views.say, name="say"),
    path("companion/turns/<uuid:turn_id>/earlier", views.earlier, name="earlier"),
    path("companion/turns/<uuid:turn_id>/buttons/<int:choice>", views.choose, name="choose"),
    path("companion/turns/<uuid:turn_id>/proposal", views.answer_proposal, name="answer_proposal"),
    path("companion/turns/<uuid:turn_id>/proposal/open", views.proposal_is_open, name="proposal_is_open"),
    path("operator/converse", route(api.converse)),
    path("operator/classify", route(api.classify_message)),
    path("operator/turns", route(api.list_turns)),
    path("operator/turns/<uuid:turn_id>/proposal", route(api.answer_proposal)),
]
