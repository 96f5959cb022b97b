from django.contrib import admin
from django.db.models import Model
from django.http import HttpRequest

from loomworks.accounts.models import Person, PersonalToken
from loomworks.admin import FilteredAdmin, ReadOnlyAdmin


@admin.register(Person)
class PersonAdmin(FilteredAdmin):
    """No password and no email can be set here: either would let staff sign in as somebody, and decide for them."""

    fields = (
        *("username", "display_name", "email", "time_zone", "is_placeholder", "date_joined", "last_login"),
        *("is_active", "is_staff", "is_superuser", "groups"),
    )
    readonly_fields = fields[:7]
    list_display = ("username", "display_name", "email", "is_active", "is_staff", "last_login")
    list_filter = ("is_active", "is_staff", "is_placeholder")
    search_fields = ("username", "display_name", "email")
    ordering = ("username",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Person | None = None) -> bool:
        return request.user.is_superuser and not (obj and obj.is_placeholder)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return False


@admin.register(PersonalToken)
class PersonalTokenAdmin(ReadOnlyAdmin):
    exclude = ("digest",)
    list_display = ("name", "person", "can_decide", "created_at", "revoked_at")
    list_filter = ("can_decide", ("revoked_at", admin.EmptyFieldListFilter))
    search_fields = ("name", "person__username")
