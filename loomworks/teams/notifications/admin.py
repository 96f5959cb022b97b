from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from loomworks.teams.notifications.models import Notification


@admin.register(Notification)
class NotificationAdmin(ProjectRowAdmin):
    list_display = ("kind", "person", "engagement", "created_at", "read_at")
    list_filter = ("kind",)
    list_select_related = ("engagement", "person")
    search_fields = ("person__username",)
