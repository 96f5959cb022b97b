from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory.mailin import decisions, selectors
from rooms.memory.mailin.models import Delivery


class MailAddressSerializer(serializers.Serializer):
    available = serializers.BooleanField(help_text="Whether the installation has a mailbox.")
    address = serializers.CharField(allow_null=True, help_text="A secret. Null while it is switched off.")
    made_by_id = serializers.UUIDField(allow_null=True, help_text="Who answers for what arrives.")
    problem = serializers.CharField(allow_blank=True, help_text="Why mail would not arrive now.")


class MailDeliverySerializer(serializers.Serializer):
    id = serializers.UUIDField()
    outcome = serializers.ChoiceField(Delivery.Outcome.choices)
    sender = serializers.CharField(allow_blank=True, help_text="As its From line claims.")
    from_member = serializers.BooleanField()
    subject = serializers.CharField(allow_blank=True)
    reason = serializers.CharField(allow_blank=True, help_text="Why it, or a part of it, was not taken.")
    problems = serializers.ListField(child=serializers.CharField(), help_text="With the files that could not be read.")
    drop_id = serializers.UUIDField(allow_null=True)
    created_at = serializers.DateTimeField()


@operation("GET", right=Right.MANAGE, gives=MailAddressSerializer)
def read_mail_address(call: Call) -> dict[str, Any]:
    """Show the project's secret mail address."""
    return _address(call)


@operation("POST", right=Right.MANAGE, gives=MailAddressSerializer)
def renew_mail_address(call: Call) -> dict[str, Any]:
    """Make a new address. The last one stops working."""
    decisions.renew_address(engagement=call.engagement, actor=call.actor)
    return _address(call)


@operation("POST", right=Right.MANAGE, gives=MailAddressSerializer)
def close_mail_address(call: Call) -> dict[str, Any]:
    """Switch the address off."""
    decisions.close_address(engagement=call.engagement, actor=call.actor)
    return _address(call)


@operation("GET", right=Right.READ, gives=MailDeliverySerializer, paged=True)
def list_mail(call: Call) -> QuerySet[Delivery]:
    """List the messages sent to the project, and what became of each."""
    return selectors.deliveries_to(call.engagement)


def _address(call: Call) -> dict[str, Any]:
    address = selectors.open_address(call.engagement) if selectors.takes_mail() else None
    return {
        "available": selectors.takes_mail(),
        "address": address and address.email,
        "made_by_id": address and address.made_by_id,
        "problem": selectors.standing_problem(address),
    }
