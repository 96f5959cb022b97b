from django.contrib import admin

from delegation.grants.models import ApprovalCard, Grant
from loomworks.admin import ProjectRowAdmin, ReadOnlyAdmin


@admin.register(Grant)
class GrantAdmin(ReadOnlyAdmin):
    """The terms only. The note's words are in somebody's own space."""

    plain_columns = ["shape_type"]
    list_display = ["id", "capability", "mode", "scope_id", "expires_at", "shape_type", "max_uses"]
    exclude = ["engagement", "version"]
    list_filter = ["capability", "mode"]


@admin.register(ApprovalCard)
class ApprovalCardAdmin(ProjectRowAdmin):
    list_display = ["created_at", "engagement", "person", "capability", "state"]
    list_select_related = ("engagement", "person")
    list_filter = ["capability", "state"]
