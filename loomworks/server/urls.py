from django.contrib.auth.decorators import login_not_required
from django.urls import path
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView

from loomworks.server import api, views
from loomworks.web.api.operations import route

app_name = "server"
urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("status", views.status, name="status"),
    path("status/models", views.model_progress, name="models"),
    path("api/v1/status", route(api.read_status)),
    path("api/schema", login_not_required(SpectacularJSONAPIView.as_view()), name="schema"),
    path("api/docs", login_not_required(TemplateView.as_view(template_name="server/api_docs.html")), name="api_docs"),
]
