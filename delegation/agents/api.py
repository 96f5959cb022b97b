from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from delegation.agents import decisions
from delegation.agents.formats import FORMATS
from delegation.agents.importer import Imported, import_memories
from delegation.agents.models import Credential
from delegation.agents.selectors import CREDENTIAL_STATES, credentials_of
from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation


class CredentialSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField(source="agent.name")
    agent_id = serializers.UUIDField()
    state = serializers.ChoiceField(CREDENTIAL_STATES)
    issued_by = serializers.CharField(source="issued_by.name")
    issued_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()
    revoked_at = serializers.DateTimeField(allow_null=True)
    last_session_at = serializers.DateTimeField(allow_null=True)


class IssuedCredentialSerializer(CredentialSerializer):
    token = serializers.CharField(help_text="Shown only in this reply.")


class NewCredentialSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=200)
    days = serializers.IntegerField(min_value=1, max_value=decisions.MOST_DAYS, default=decisions.USUAL_DAYS)


class MemoryFileSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)
    format = serializers.ChoiceField(list(FORMATS), required=False, help_text="Told from the content if left out.")


class ImportedSerializer(serializers.Serializer):
    format = serializers.ChoiceField(list(FORMATS))
    held = serializers.IntegerField()
    repeats = serializers.IntegerField(help_text="Left out, because they were brought in before.")
    source_id = serializers.UUIDField(allow_null=True)
    warning = serializers.CharField(help_text="Empty, unless the export looks partial.")


@operation("GET", right=Right.MANAGE, gives=CredentialSerializer, paged=True)
def list_credentials(call: Call) -> QuerySet[Credential]:
    """List the agents' credentials, newest first."""
    return credentials_of(engagement=call.engagement)


@operation("POST", right=Right.MANAGE, body=NewCredentialSerializer, gives=IssuedCredentialSerializer, status=201)
def issue_credential(call: Call) -> Any:
    """Issue a token with which an agent reads this project and adds held notes."""
    credential, token = decisions.issue_credential(engagement=call.engagement, actor=call.actor, **call.body)
    vars(credential)["token"] = token
    return credential


@operation("POST", right=Right.MANAGE, gives=CredentialSerializer)
def revoke_credential(call: Call, credential_id: UUID) -> Credential:
    """Revoke a credential, and end its sessions at once."""
    return decisions.revoke_credential(engagement=call.engagement, actor=call.actor, credential_id=credential_id)


@operation("POST", right=Right.ADD, body=MemoryFileSerializer, gives=ImportedSerializer, status=201, multipart=True)
def import_foreign_memory(call: Call) -> Imported:
    """Hold the contents of a mem0 export, or of the MCP memory server's file, as notes. All or none."""
    return import_memories(
        engagement=call.engagement, actor=call.actor, file=call.body["file"], format_key=call.body.get("format", "")
    )
