from django.urls import path

from loomworks.web.api.operations import PROJECT_API, route
from loomworks.web.doors.jobs import api, views
from loomworks.web.pages import PROJECT

app_name = "jobs"
urlpatterns = [
    path(f"{PROJECT}/jobs/<uuid:job_id>", views.status, name="status"),
    path(f"{PROJECT}/jobs/<uuid:job_id>/retry", views.retry, name="retry"),
    path(f"{PROJECT_API}/jobs", route(api.list_jobs)),
    path(f"{PROJECT_API}/jobs/<uuid:job_id>", route(api.read_job)),
    path(f"{PROJECT_API}/jobs/<uuid:job_id>/retry", route(api.retry_failed_job)),
]
