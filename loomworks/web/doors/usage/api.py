from dataclasses import asdict
from typing import Any

from rest_framework import serializers

from loomworks.inference.gateway.calls import has_model
from loomworks.inference.gateway.selectors import allowance_of, usage_by_purpose
from loomworks.web.api.operations import Call, operation


class PurposeUsageSerializer(serializers.Serializer):
    purpose = serializers.CharField()
    model = serializers.CharField()
    calls = serializers.IntegerField()
    failed = serializers.IntegerField()
    tokens = serializers.IntegerField(source="total_tokens")


class UsageSerializer(serializers.Serializer):
    has_key = serializers.BooleanField()
    tier = serializers.CharField(allow_null=True)
    model = serializers.CharField()
    monthly_tokens = serializers.IntegerField(allow_null=True)
    used_tokens = serializers.IntegerField()
    spent = serializers.BooleanField()
    resets_at = serializers.DateTimeField()
    by_purpose = PurposeUsageSerializer(many=True)


@operation("GET", gives=UsageSerializer)
def read_usage(call: Call) -> dict[str, Any]:
    """Read your credit tier, and the tokens that you have used this month."""
    allowance = allowance_of(person=call.person)
    return asdict(allowance) | {
        "spent": allowance.spent,
        "has_key": has_model(),
        "by_purpose": usage_by_purpose(person=call.person),
    }
