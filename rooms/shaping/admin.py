from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.shaping.models import Block, Citation, Shape, ShapeType, Shaping


@admin.register(ShapeType)
class ShapeTypeAdmin(ProjectRowAdmin):
    list_display = ("engagement", "built_in", "outside_reader", "version")
    list_filter = ("built_in", "outside_reader")
    search_fields = ("engagement__name",)


@admin.register(Shaping)
class ShapingAdmin(ProjectRowAdmin):
    list_display = ("engagement", "is_default", "hidden", "version")
    list_filter = ("hidden", "is_default")
    search_fields = ("engagement__name",)


@admin.register(Shape)
class ShapeAdmin(ProjectRowAdmin):
    plain_columns = ("address", "method")
    list_display = ("address", "engagement", "state", "method", "gap_count", "created_at")
    list_filter = ("state", "method", "outside_reader")
    search_fields = ("engagement__name",)


@admin.register(Block)
class BlockAdmin(ProjectRowAdmin):
    list_display = ("engagement", "shape", "place", "kind", "origin", "removed")
    list_select_related = ("engagement", "shape")
    list_filter = ("kind", "origin", "removed")
    search_fields = ()


@admin.register(Citation)
class CitationAdmin(ProjectRowAdmin):
    list_display = ("display_number", "engagement", "shape", "block")
    list_select_related = ("engagement", "shape", "block")
    list_filter = ("shape__state",)
    search_fields = ("engagement__name",)
