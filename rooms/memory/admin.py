from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.memory.models import Assertion, AssertionVersion, Source, Tally, VersionStatus


@admin.register(Assertion)
class AssertionAdmin(ProjectRowAdmin):
    list_display = ("display_number", "engagement", "source", "internal", "review_by", "created_at")
    list_filter = ("internal", "created_at")
    list_select_related = ("engagement", "source")
    search_fields = ("=display_number", "engagement__name")


@admin.register(AssertionVersion)
class AssertionVersionAdmin(ProjectRowAdmin):
    plain_columns = ("__str__", "state")
    list_display = ("__str__", "engagement", "state", "author_person", "how", "created_at")
    list_filter = ("status__state", "how", "author_kind", "normative_force")
    list_select_related = ("engagement", "status", "author_person")
    search_fields = ("engagement__name",)


@admin.register(VersionStatus)
class VersionStatusAdmin(ProjectRowAdmin):
    list_display = ("display_number", "engagement", "state", "committed_position", "ended_position")
    list_filter = ("state",)
    search_fields = ("=display_number", "engagement__name")


@admin.register(Source)
class SourceAdmin(ProjectRowAdmin):
    list_display = ("engagement", "internal", "created_at")
    list_filter = ("internal",)
    search_fields = ("engagement__name",)


@admin.register(Tally)
class TallyAdmin(ProjectRowAdmin):
    list_display = ("engagement", "held", "saved", "dismissed", "corrections", "position")
    list_filter = ("engagement__state",)
    search_fields = ("engagement__name",)
