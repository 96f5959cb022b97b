from django.contrib import admin

from delegation.home.models import Visit
from loomworks.admin import ReadOnlyAdmin

admin.site.register(Visit, ReadOnlyAdmin, list_display=("person",), search_fields=("person__username",))
