"""The admin's base classes. Staff see rows and counts, never people's words; changes go through the rooms."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from django.contrib import admin
from django.contrib.admin.utils import NotRelationField, get_fields_from_path
from django.core.exceptions import FieldDoesNotExist
from django.db import models
from django.db.models import Model, QuerySet
from django.http import Http404, HttpRequest, HttpResponse

WORDLESS = (
    *(models.IntegerField, models.FloatField, models.BooleanField),
    *(models.DateField, models.DurationField, models.UUIDField),
)
PERSON, PROJECT = "accounts.Person", "engagements.Engagement"
NAMED = (PERSON, PROJECT)  # Staff need these names to look after an installation.
ADDRESS = re.compile(r"\bE([0-9]{4,9})\b", re.IGNORECASE)


def distinct_name(row: Any) -> str:
    """Two people may share a name. A project already calls itself by its address too."""
    return f"{row} ({row.username})" if row._meta.label == PERSON and row.display_name else str(row)


class FilteredAdmin(admin.ModelAdmin):
    def has_module_permission(self, request: HttpRequest) -> bool:
        return request.user.is_staff

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        """Staff status is enough to look, since there are no words to see. A change needs its own permission."""
        return request.user.is_staff

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return self._distinguished(self.list_display)

    def get_list_select_related(self, request: HttpRequest) -> Any:
        named = [name for name in self._named_links() if name in self.list_display]
        return [*named, *(self.list_select_related or ())] or False  # type: ignore[misc]

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **options: Any) -> Any:
        choice: Any = super().formfield_for_foreignkey(db_field, request, **options)
        if db_field.related_model._meta.label in NAMED:
            choice.label_from_instance = distinct_name
        return choice

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        """An address, such as E0007, narrows the search to that project."""
        is_project = self.opts.label == PROJECT
        if (is_project or "engagement" in self._named_links()) and (numbers := ADDRESS.findall(search_term)):
            queryset = queryset.filter(**{"number__in" if is_project else "engagement__number__in": numbers})
            search_term = ADDRESS.sub("", search_term).strip()
        return super().get_search_results(request, queryset, search_term)

    def _named_links(self) -> dict[str, Any]:
        fields = self.opts.concrete_fields
        return {each.name: each for each in fields if each.related_model and each.related_model._meta.label in NAMED}

    def _distinguished(self, columns: Iterable[Any]) -> list[Any]:
        links = self._named_links()
        return [_name_column(links[column]) if column in links else column for column in columns]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest) -> bool:
        """Only the listed filters. Django allows any of a row's own columns, which spells out the hidden ones."""
        listed = map(_path_of, self.get_list_filter(request))
        is_listed = any(f"{lookup}__".startswith(f"{name}__") for name in listed)
        return is_listed and super().lookup_allowed(lookup, value, request)


@dataclass(frozen=True)
class RowLabel:
    """Stands in for a row in a page's title, because many rows call themselves by their words."""

    pk: object

    def __str__(self) -> str:
        return str(self.pk)


class ReadOnlyAdmin(FilteredAdmin):
    """A column that could hold words is never shown, searched or filtered by, unless `plain_columns` vouches for it."""

    plain_columns: Sequence[str] = ()  # Columns and properties whose text is Loomworks' own, such as a kind or a hash.
    show_full_result_count = False

    def get_list_display(self, request: HttpRequest) -> list[Any]:
        return self._distinguished(self._shown(map(str, self.list_display))) or ["pk"]

    def get_fields(self, request: HttpRequest, obj: Model | None = None) -> list[Any]:
        every = [field.name for field in self.opts.concrete_fields if field.name not in (self.exclude or ())]
        return self._shown(map(str, self.fields or every))

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return [each for each in self.list_filter if isinstance(each, tuple) or self._is_plain(_path_of(each))]

    def get_search_fields(self, request: HttpRequest) -> list[str]:
        if request.resolver_match and request.resolver_match.url_name == "autocomplete":
            return []  # It would list each row by its own name.
        return [path for path in self.search_fields if self._is_plain(path.lstrip("=^"))]

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], **more: Any) -> HttpResponse:  # type: ignore[override]
        label = RowLabel(context["original"].pk)
        return super().render_change_form(request, context | {"original": label, "subtitle": label}, **more)

    def history_view(self, request: HttpRequest, object_id: str, extra_context: Any = None) -> HttpResponse:
        raise Http404("Nothing is changed here, so there is no history. A project's is on its Accountability page.")

    def _shown(self, names: Iterable[str]) -> list[str]:
        """A link to another row is shown as its id."""
        links = {field.name: field.attname for field in self.opts.concrete_fields if field.is_relation}
        shown = (name if self._is_plain(name) or name in links.values() else links.get(name) for name in names)
        return list(filter(None, shown))

    def _is_plain(self, path: str) -> bool:
        if path in self.plain_columns:
            return True
        try:
            field = get_fields_from_path(self.model, path)[-1]
        except (FieldDoesNotExist, NotRelationField):
            return False
        if field.related_model:
            return field.related_model._meta.label in NAMED
        return isinstance(field, WORDLESS) or bool(field.choices) or field.model._meta.label in NAMED

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


class ProjectRowAdmin(ReadOnlyAdmin):
    """Leaves out everybody's personal space, down to how many rows it has."""

    list_select_related: ClassVar[Any] = ("engagement",)
    search_fields: ClassVar[Any] = ("engagement__name",)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).filter(engagement__owner__isnull=True)


def _name_column(link: Any) -> Any:
    def column(row: Model) -> str | None:
        named = getattr(row, link.name)
        return named and distinct_name(named)

    column.__name__ = link.name
    return admin.display(column, description=link.verbose_name, ordering=link.name)


def _path_of(list_filter: Any) -> str:
    return list_filter[0] if isinstance(list_filter, tuple) else list_filter
