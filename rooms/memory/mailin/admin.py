from django.contrib import admin

from loomworks.admin import ProjectRowAdmin, ReadOnlyAdmin
from rooms.memory.mailin.models import Delivery, MailAddress, Mailbox


@admin.register(Mailbox)
class MailboxAdmin(ReadOnlyAdmin):
    plain_columns = ("error",)
    list_display = ("checked_at", "last_uid", "error")
    search_fields = ("error",)


@admin.register(MailAddress)
class MailAddressAdmin(ProjectRowAdmin):
    exclude = ("key",)
    list_display = ("engagement", "made_by", "created_at", "closed_at")
    search_fields = ("engagement__name",)


@admin.register(Delivery)
class DeliveryAdmin(ProjectRowAdmin):
    list_display = ("engagement", "outcome", "from_member", "created_at")
    list_filter = ("outcome",)
    search_fields = ("engagement__name",)
