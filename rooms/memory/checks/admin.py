from django.contrib import admin

from loomworks.admin import ProjectRowAdmin
from rooms.memory.checks.models import TextCheck

admin.site.register(
    TextCheck, ProjectRowAdmin, list_display=("engagement", "state", "created_at", "expires_at"), list_filter=("state",)
)
