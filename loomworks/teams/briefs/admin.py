from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from loomworks.teams.briefs.models import Finding, Induction, SeedVersion


@admin.register(SeedVersion)
class SeedVersionAdmin(ProjectRowAdmin):
    list_display = ("engagement", "number", "created_at")
    list_filter = ("created_at",)
    search_fields = ("engagement__name",)


@admin.register(Induction)
class InductionAdmin(ProjectRowAdmin):
    plain_columns = ("model",)
    list_display = ("engagement", "finished", "model")
    list_filter = ("finished", "model")
    search_fields = ("engagement__name",)


@admin.register(Finding)
class FindingAdmin(ProjectRowAdmin):
    plain_columns = ("part", "kind")
    list_display = ("engagement", "part", "kind", "state", "is_current")
    list_filter = ("state", "part", "kind")
    search_fields = ("engagement__name",)
