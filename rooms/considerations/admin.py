from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.considerations.models import Comment, Consideration, DriftWatch


@admin.register(Consideration)
class ConsiderationAdmin(ProjectRowAdmin):
    list_display = ("number", "question", "origin", "state", "outcome", "engagement", "created_at")
    list_select_related = ("engagement", "question")
    list_filter = ("state", "origin", "outcome")
    search_fields = ("question__body", "engagement__name")


@admin.register(Comment)
class CommentAdmin(ProjectRowAdmin):
    list_display = ("consideration", "text", "author_person", "engagement", "created_at")
    list_select_related = ("engagement", "consideration", "text", "author_person")
    list_filter = ("author_kind",)
    search_fields = ("text__body", "engagement__name")


@admin.register(DriftWatch)
class DriftWatchAdmin(ProjectRowAdmin):
    list_display = ("engagement", "position")
    list_filter = ("engagement__state",)
    search_fields = ("engagement__name",)
