from django.contrib import admin

from loomworks.admin import ProjectRowAdmin, ReadOnlyAdmin
from loomworks.engagements.models import Counter, Engagement, Membership


@admin.register(Engagement)
class EngagementAdmin(ReadOnlyAdmin):
    plain_columns = ("address",)
    list_display = ("name", "address", "state", "position", "last_event_at")
    list_filter = ("state", ("owner", admin.EmptyFieldListFilter))
    search_fields = ("name", "number")


@admin.register(Membership)
class MembershipAdmin(ProjectRowAdmin):
    list_display = ("engagement", "person", "designation", "started_at", "ended_at")
    list_select_related = ("engagement", "person")
    list_filter = ("designation", ("ended_at", admin.EmptyFieldListFilter))
    search_fields = ("engagement__name", "person__username", "person__display_name")


@admin.register(Counter)
class CounterAdmin(ReadOnlyAdmin):
    plain_columns = ("name",)
    list_display = ("name", "value")
    search_fields = ("name",)
