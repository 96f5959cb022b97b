from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.considerations.models import Comment, Consideration, DriftWatch, WaitingBreach


@admin.register(Consideration)
class ConsiderationAdmin(ProjectRowAdmin):
    list_display = ("number", "origin", "state", "outcome", "engagement", "created_at")
    list_select_related = ("engagement",)
    list_filter = ("state", "origin", "outcome")
    search_fields = ("engagement__name",)


@admin.register(Comment)
class CommentAdmin(ProjectRowAdmin):
    plain_columns = ("consideration",)
    list_display = ("consideration", "author_person", "engagement", "created_at")
    list_select_related = ("engagement", "consideration", "author_person")
    list_filter = ("author_kind",)
    search_fields = ("engagement__name",)


@admin.register(DriftWatch)
class DriftWatchAdmin(ProjectRowAdmin):
    list_display = ("engagement", "position")
    list_filter = ("engagement__state",)
    search_fields = ("engagement__name",)


@admin.register(WaitingBreach)
class WaitingBreachAdmin(ProjectRowAdmin):
    list_display = ("engagement", "note", "constraint_place")
    list_filter = ("engagement__state",)
    search_fields = ("engagement__name",)
