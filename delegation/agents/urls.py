from django.urls import path

from delegation.agents import api, views
from delegation.agents.mcp.views import endpoint
from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.pages import PROJECT

app_name = "agents"
urlpatterns = [
    path("mcp", endpoint, name="mcp"),
    path(f"{PROJECT}/agents", views.credentials, name="credentials"),
    path(f"{PROJECT}/agents/<uuid:credential_id>/revoke", views.revoke, name="revoke"),
    path(f"{PROJECT}/import-memory", views.import_memory, name="import"),
    path(f"{PROJECT_API}/credentials", route(api.list_credentials, api.issue_credential)),
    path(f"{PROJECT_API}/credentials/<uuid:credential_id>/revoke", route(api.revoke_credential)),
    path(f"{PROJECT_API}/imports", route(api.import_foreign_memory)),
]
