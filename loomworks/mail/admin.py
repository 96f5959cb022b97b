from django.contrib import admin

from loomworks.admin import ReadOnlyAdmin
from loomworks.mail.models import Letter


@admin.register(Letter)
class LetterAdmin(ReadOnlyAdmin):
    plain_columns = ("kind", "error")
    list_display = ("kind", "state", "attempts", "error", "created_at", "finished_at")
    list_filter = ("state", "kind")
    search_fields = ("kind",)
