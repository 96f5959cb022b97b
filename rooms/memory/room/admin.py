from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.memory.room.models import IdempotencyKey


@admin.register(IdempotencyKey)
class IdempotencyKeyAdmin(ProjectRowAdmin):
    list_display = ("engagement", "first_number", "last_number", "created_at")
    list_filter = ("created_at",)
    search_fields = ("engagement__name",)
