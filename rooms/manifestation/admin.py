from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.manifestation.models import Manifestation, ManifestationGroup, Placement


@admin.register(Manifestation)
class ManifestationAdmin(ProjectRowAdmin):
    plain_columns = ("address", "method")
    list_display = ("address", "engagement", "state", "note_count", "method", "created_at")
    list_filter = ("state", "method")
    search_fields = ("engagement__name",)


@admin.register(ManifestationGroup)
class ManifestationGroupAdmin(ProjectRowAdmin):
    list_display = ("engagement", "manifestation", "place", "note_count")
    list_select_related = ("engagement", "manifestation")
    list_filter = ("named_by_person",)
    search_fields = ("engagement__name",)


@admin.register(Placement)
class PlacementAdmin(ProjectRowAdmin):
    list_display = ("assertion", "engagement", "manifestation", "group", "place")
    list_select_related = ("engagement", "assertion", "manifestation", "group")
    list_filter = ("manifestation__state",)
    search_fields = ("engagement__name",)
