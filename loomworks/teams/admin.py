from django.contrib import admin

from loomworks.admin import ProjectRowAdmin, ReadOnlyAdmin
from loomworks.teams.models import FirstVisit, Invitation


@admin.register(Invitation)
class InvitationAdmin(ProjectRowAdmin):
    exclude = ("digest",)
    list_display = ("engagement", "label", "designation", "expires_at", "revoked")
    list_filter = ("designation", "revoked")
    search_fields = ("label", "engagement__name")


@admin.register(FirstVisit)
class FirstVisitAdmin(ReadOnlyAdmin):
    list_display = ("at",)
    search_fields = ("at",)
