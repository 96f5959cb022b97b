from django.contrib import admin

from loomworks.admin import ProjectRowAdmin, ReadOnlyAdmin
from loomworks.teams.preferences.models import Preference, SavedFilter, Tag


@admin.register(Preference)
class PreferenceAdmin(ReadOnlyAdmin):
    plain_columns = ("key",)
    list_display = ("person", "key")
    list_filter = ("key",)
    search_fields = ("person__username",)


@admin.register(Tag)
class TagAdmin(ProjectRowAdmin):
    list_display = ("engagement", "person")
    list_select_related = ("engagement", "person")
    list_filter = ("engagement__state",)
    search_fields = ("engagement__name",)


@admin.register(SavedFilter)
class SavedFilterAdmin(ReadOnlyAdmin):
    list_display = ("person",)
    list_filter = ("needs_me", "designation")
    search_fields = ("person__username",)
