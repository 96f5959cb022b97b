from datetime import UTC, datetime
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from delegation.grants import decisions
from delegation.grants.forms import MOST_USES
from delegation.grants.models import ApprovalCard, Grant
from delegation.grants.selectors import cards_of, get_card, grants_of
from delegation.grants.terms import Capability, Mode
from loomworks.web.api.operations import Call, operation


class NewGrantSerializer(serializers.Serializer):
    capability = serializers.ChoiceField(Capability.values)
    mode = serializers.ChoiceField(Mode.values, default=Mode.PER_ACTION.value)
    scope_id = serializers.UUIDField(allow_null=True, default=None, help_text="One project, or null for all.")
    expires_at = serializers.DateTimeField(allow_null=True, default=None, default_timezone=UTC)
    max_uses = serializers.IntegerField(allow_null=True, default=None, min_value=1, max_value=MOST_USES)

    def validate_expires_at(self, moment: datetime | None) -> datetime | None:
        if moment and moment.year > 9000:
            raise serializers.ValidationError("That is too far ahead. Send null for no expiry.")
        return moment


class GrantSerializer(NewGrantSerializer):
    id = serializers.UUIDField(help_text="Also the id of its note in Your space.")
    content = serializers.CharField(source="version.content")
    state = serializers.CharField(help_text="held, in_force, expired, used_up, revoked, dismissed or reworded.")
    shape_type = serializers.CharField(allow_blank=True)
    uses = serializers.IntegerField()


class ApprovalSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    engagement_id = serializers.UUIDField()
    capability = serializers.ChoiceField(Capability.values)
    steps = serializers.ListField(child=serializers.CharField())
    instruction = serializers.CharField(allow_null=True)
    version = serializers.IntegerField()
    status = serializers.CharField(help_text="pending or declined; then its job's queued, running, done or failed.")
    job_id = serializers.UUIDField(allow_null=True)
    created_at = serializers.DateTimeField()


@operation("GET", gives=GrantSerializer, paged=True)
def list_grants(call: Call) -> QuerySet[Grant]:
    """List what you have allowed the Companion to do. A held grant is confirmed or dismissed in the inbox."""
    return grants_of(person=call.person)


@operation("POST", body=NewGrantSerializer, gives=GrantSerializer, status=201)
def give_grant(call: Call) -> Grant:
    """Give the Companion a permission, in force at once."""
    terms: dict[str, Any] = call.body | {
        "capability": Capability(call.body["capability"]),
        "mode": Mode(call.body["mode"]),
    }
    return decisions.give_grant(actor=call.actor, **terms)


@operation("POST", gives=GrantSerializer)
def revoke_grant(call: Call, grant_id: UUID) -> Grant:
    """Revoke a grant."""
    return decisions.revoke_grant(actor=call.actor, grant_id=grant_id)


@operation("GET", gives=ApprovalSerializer, paged=True)
def list_approvals(call: Call) -> QuerySet[ApprovalCard]:
    """List your approval cards, newest first. A pending one is answered in the inbox."""
    return cards_of(person=call.person)


@operation("GET", gives=ApprovalSerializer)
def read_approval(call: Call, card_id: UUID) -> ApprovalCard:
    """Read an approval card, with the real status of its work."""
    return get_card(person=call.person, card_id=card_id)
