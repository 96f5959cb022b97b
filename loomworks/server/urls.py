from django.contrib.auth.decorators import login_not_required
from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from loomworks.server import views

app_name = "server"
urlpatterns = [
    path("healthz", views.healthz, name="healthz"),
    path("api/schema", login_not_required(SpectacularJSONAPIView.as_view()), name="schema"),
]
