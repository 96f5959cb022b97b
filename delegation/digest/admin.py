from django.contrib import admin

from delegation.digest.models import CalendarFeed, Subscription
from loomworks.admin import ReadOnlyAdmin

BY_PERSON = ("person__username",)
admin.site.register(
    Subscription, ReadOnlyAdmin, list_display=("person", "frequency", "due_at"), search_fields=BY_PERSON
)
admin.site.register(CalendarFeed, ReadOnlyAdmin, list_display=("person", "created_at"), search_fields=BY_PERSON)
