from django.contrib import admin
from django.http import HttpRequest

from loomworks.admin import FilteredAdmin
from loomworks.inference.gateway.models import CreditTier, TierAssignment, Usage


@admin.register(CreditTier)
class CreditTierAdmin(FilteredAdmin):
    list_display = ["name", "model", "monthly_tokens", "is_default"]


@admin.register(TierAssignment)
class TierAssignmentAdmin(FilteredAdmin):
    list_display = ["person", "tier"]
    list_filter = ["tier"]
    list_select_related = ["tier"]
    search_fields = ["person__username"]


@admin.register(Usage)
class UsageAdmin(FilteredAdmin):
    list_display = ["created_at", "person", "purpose", "model", "outcome", "tokens", "milliseconds", "cause"]
    list_filter = ["outcome", "purpose", "model"]
    search_fields = ["person__username"]
    ordering = ["-created_at"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Usage | None = None) -> bool:
        return False
