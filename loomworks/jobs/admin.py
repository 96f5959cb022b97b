from django.contrib import admin

from loomworks.admin import ProjectRowAdmin, ReadOnlyAdmin
from loomworks.jobs.models import Job, WorkerHeartbeat


@admin.register(Job)
class JobAdmin(ProjectRowAdmin):
    plain_columns = ("kind",)
    list_display = ("kind", "state", "attempts", "engagement", "created_at", "finished_at")
    list_filter = ("state", "kind")
    search_fields = ("engagement__name",)


@admin.register(WorkerHeartbeat)
class WorkerHeartbeatAdmin(ReadOnlyAdmin):
    plain_columns = ("name",)
    list_display = ("name", "seen_at")
    search_fields = ("name",)
