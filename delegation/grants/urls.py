from django.urls import path

from delegation.grants import api, views
from loomworks.web.api.operations import route

app_name = "grants"
urlpatterns = [
    path("settings/permissions", views.permissions, name="permissions"),
    path("grants/<uuid:grant_id>/<slug:verb>", views.decide_grant, name="decide_grant"),
    path("approvals/<uuid:card_id>", views.card, name="card"),
    path("approvals/<uuid:card_id>/<slug:verb>", views.decide_card, name="decide_card"),
    path("api/v1/grants", route(api.list_grants, api.give_grant)),
    path("api/v1/grants/<uuid:grant_id>/revoke", route(api.revoke_grant)),
    path("api/v1/approvals", route(api.list_approvals)),
    path("api/v1/approvals/<uuid:card_id>", route(api.read_approval)),
]
