from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.memory.uploads.models import Drop, Upload, UploadPassage


@admin.register(Upload)
class UploadAdmin(ProjectRowAdmin):
    list_display = ("id", "number", "format", "size", "engagement", "created_at", "read_at")
    list_select_related = ("engagement",)
    list_filter = ("format", "unreadable")
    search_fields = ("engagement__name",)
    plain_columns = ("format",)
    exclude = ("original",)  # Originals are served only to members, from the project's own pages.


@admin.register(UploadPassage)
class UploadPassageAdmin(ProjectRowAdmin):
    list_display = ("upload", "place", "change", "engagement")
    list_select_related = ("engagement",)
    list_filter = ("change",)
    search_fields = ("engagement__name",)


@admin.register(Drop)
class DropAdmin(ProjectRowAdmin):
    list_display = ("created_at", "person", "engagement", "finished_at")
    list_select_related = ("engagement", "person")
    search_fields = ("engagement__name",)
