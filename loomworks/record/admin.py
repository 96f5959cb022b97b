from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from loomworks.record.models import AgentIdentity, AgentSession, Event, Text


@admin.register(Event)
class EventAdmin(ProjectRowAdmin):
    list_display = ("engagement", "position", "kind", "actor_kind", "responsible", "channel", "at")
    list_filter = ("actor_kind", "channel", "kind")
    list_select_related = ("engagement", "responsible")
    search_fields = ("kind", "=hash", "engagement__name")


@admin.register(Text)
class TextAdmin(ProjectRowAdmin):
    list_display = ("id", "engagement", "is_erased")
    search_fields = ("body",)
    exclude = ("salt",)


@admin.register(AgentIdentity)
class AgentIdentityAdmin(ProjectRowAdmin):
    list_display = ("name", "role", "engagement", "created_at")
    list_filter = ("role",)
    search_fields = ("name",)


@admin.register(AgentSession)
class AgentSessionAdmin(ProjectRowAdmin):
    list_display = ("agent", "responsible", "basis", "engagement", "started_at", "ended_at")
    list_filter = ("basis",)
    list_select_related = ("engagement", "agent", "responsible")
    search_fields = ("agent__name", "responsible__username")
