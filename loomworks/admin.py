"""The admin's base classes. Staff may look; changes to a project go through its rooms."""

from typing import Any, ClassVar

from django.contrib import admin
from django.db.models import Model, QuerySet
from django.http import HttpRequest


class FilteredAdmin(admin.ModelAdmin):
    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        """Only the listed filters. Django allows any of a row's own columns, which spells out the hidden ones."""
        listed = (each[0] if isinstance(each, tuple) else each for each in self.list_filter)
        is_listed = any(f"{lookup}__".startswith(f"{name}__") for name in listed)
        return is_listed and super().lookup_allowed(lookup, value, request)


class ReadOnlyAdmin(FilteredAdmin):
    show_full_result_count = False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class ProjectRowAdmin(ReadOnlyAdmin):
    """Leaves out everybody's personal space, so that neither a page nor a search reveals its text."""

    list_select_related: ClassVar[Any] = ("engagement",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(engagement__owner__isnull=True)
