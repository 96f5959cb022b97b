from django.contrib import admin

from delegation.agents.models import Credential, CredentialSecret
from loomworks.admin import ProjectRowAdmin


@admin.register(Credential)
class CredentialAdmin(ProjectRowAdmin):
    plain_columns = ("agent",)
    list_display = ["agent", "engagement", "issued_by", "expires_at", "revoked_at"]
    list_select_related = ("engagement", "agent", "issued_by")


@admin.register(CredentialSecret)
class CredentialSecretAdmin(ProjectRowAdmin):
    list_display = ["id", "engagement"]
    fields = ["engagement", "credential"]
