from django.contrib import admin

from loomworks.accounts.models import PersonalToken
from loomworks.admin import ReadOnlyAdmin


@admin.register(PersonalToken)
class PersonalTokenAdmin(ReadOnlyAdmin):
    exclude = ("digest",)
    list_display = ("person", "can_decide", "created_at", "revoked_at")
    list_filter = ("can_decide", ("revoked_at", admin.EmptyFieldListFilter))
    search_fields = ("person__username",)
