from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from loomworks.record.models import AgentIdentity, AgentSession, Arrival, Event, PendingErasure, Text


@admin.register(Event)
class EventAdmin(ProjectRowAdmin):
    list_display = ("engagement", "position", "kind", "actor_kind", "responsible", "channel", "at")
    list_filter = ("actor_kind", "channel", "kind")
    list_select_related = ("engagement", "responsible")
    search_fields = ("kind", "=hash", "engagement__name")
    plain_columns = ("kind", "hash", "body")


@admin.register(Text)
class TextAdmin(ProjectRowAdmin):
    list_display = ("id", "engagement", "is_erased")
    plain_columns = ("is_erased",)


@admin.register(PendingErasure)
class PendingErasureAdmin(ProjectRowAdmin):
    list_display = ("engagement", "decision")


@admin.register(Arrival)
class ArrivalAdmin(ProjectRowAdmin):
    list_display = ("engagement", "started_at")


@admin.register(AgentIdentity)
class AgentIdentityAdmin(ProjectRowAdmin):
    list_display = ("name", "role", "engagement", "created_at")
    list_filter = ("role",)
    search_fields = ("name",)
    plain_columns = ("name", "role")


@admin.register(AgentSession)
class AgentSessionAdmin(ProjectRowAdmin):
    list_display = ("agent", "responsible", "basis", "engagement", "started_at", "ended_at")
    list_filter = ("basis",)
    list_select_related = ("engagement", "agent", "responsible")
    search_fields = ("agent__name", "responsible__username")
    plain_columns = ("agent", "agent__name")
