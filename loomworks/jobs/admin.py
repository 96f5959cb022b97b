from django.contrib import admin

from loomworks.admin import ProjectRowAdmin, ReadOnlyAdmin
from loomworks.jobs.models import Job, WorkerHeartbeat


@admin.register(Job)
class JobAdmin(ProjectRowAdmin):
    list_display = ("kind", "label", "state", "attempts", "engagement", "created_at", "finished_at")
    list_filter = ("state", "kind")
    search_fields = ("label", "error", "engagement__name")


@admin.register(WorkerHeartbeat)
class WorkerHeartbeatAdmin(ReadOnlyAdmin):
    list_display = ("name", "seen_at")
    search_fields = ("name",)
