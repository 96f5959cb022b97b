from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.rendering.models import Composition, Letterhead, Render, RenderFile, RenderType, Share, ShareSecret


@admin.register(Letterhead)
class LetterheadAdmin(ProjectRowAdmin):
    list_display = ("engagement",)
    list_filter = ("engagement__state",)
    search_fields = ("engagement__name",)


@admin.register(RenderType)
class RenderTypeAdmin(ProjectRowAdmin):
    plain_columns = ("specialist",)
    list_display = ("engagement", "specialist", "reviewed", "active")
    list_filter = ("specialist", "reviewed", "active")
    search_fields = ("engagement__name",)


@admin.register(Render)
class RenderAdmin(ProjectRowAdmin):
    plain_columns = ("specialist",)
    list_display = ("number", "engagement", "state", "specialist", "produced_at")
    list_filter = ("state", "specialist", "erased")
    search_fields = ("engagement__name",)


@admin.register(RenderFile)
class RenderFileAdmin(ProjectRowAdmin):
    plain_columns = ("sha256", "format")
    list_display = ("sha256", "format", "size", "engagement")
    list_filter = ("format",)
    search_fields = ("sha256", "engagement__name")


@admin.register(Composition)
class CompositionAdmin(ProjectRowAdmin):
    list_display = ("id", "engagement", "state", "created_at")
    list_filter = ("state",)
    search_fields = ("engagement__name",)


@admin.register(Share)
class ShareAdmin(ProjectRowAdmin):
    list_display = ("id", "engagement", "shared_by", "expires_at", "revoked_at")
    search_fields = ("engagement__name",)


@admin.register(ShareSecret)
class ShareSecretAdmin(ProjectRowAdmin):
    list_display = ("id", "engagement")
    search_fields = ("engagement__name",)
