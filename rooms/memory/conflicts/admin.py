from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.memory.conflicts.models import CheckProgress, Flag


@admin.register(Flag)
class FlagAdmin(ProjectRowAdmin):
    plain_columns = ("held", "saved")
    list_display = ("held", "saved", "kind", "difference", "by_model", "engagement")
    list_filter = ("kind", "difference", "by_model")
    list_select_related = ("engagement", "held__status", "saved__status")
    search_fields = ("engagement__name",)


@admin.register(CheckProgress)
class CheckProgressAdmin(ProjectRowAdmin):
    list_display = ("engagement", "held_position", "saved_position")
    list_filter = ("engagement__state",)
    search_fields = ("engagement__name",)
