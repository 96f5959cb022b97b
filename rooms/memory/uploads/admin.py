from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.memory.uploads.models import Upload, UploadPassage


@admin.register(Upload)
class UploadAdmin(ProjectRowAdmin):
    list_display = ("file_name", "number", "format", "size", "engagement", "created_at", "read_at")
    list_select_related = ("engagement", "file_name")
    list_filter = ("format", "unreadable")
    search_fields = ("file_name__body", "engagement__name")
    exclude = ("original",)  # Originals are served only to members, from the project's own pages.


@admin.register(UploadPassage)
class UploadPassageAdmin(ProjectRowAdmin):
    list_display = ("upload", "place", "change", "engagement")
    list_select_related = ("engagement", "upload__file_name")
    list_filter = ("change",)
    search_fields = ("upload__file_name__body", "engagement__name")
