from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.memory.folders.models import Folder, SyncedFile


@admin.register(Folder)
class FolderAdmin(ProjectRowAdmin):
    list_display = ("id", "engagement", "author_person", "synced_at")
    list_select_related = ("engagement", "author_person")
    search_fields = ("engagement__name",)


@admin.register(SyncedFile)
class SyncedFileAdmin(ProjectRowAdmin):
    list_display = ("id", "presence", "engagement")
    list_select_related = ("engagement",)
    list_filter = ("presence",)
    search_fields = ("engagement__name",)
