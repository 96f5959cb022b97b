from typing import Any

from rest_framework import serializers

from delegation.inbox.accountability import ExplainedEvents, count_unsessioned, filtered_events
from loomworks.limits import LARGEST_NUMBER
from loomworks.record.access import Right
from loomworks.record.verification import verify_engagement
from loomworks.web.api.operations import Call, operation


class EventFilterSerializer(serializers.Serializer):
    kind = serializers.CharField(required=False, help_text="Such as credential.issued.")
    actor_kind = serializers.ChoiceField(["person", "companion", "agent", "system"], required=False)
    channel = serializers.CharField(required=False, help_text="page, chat, api, mcp, worker or command.")
    responsible = serializers.UUIDField(required=False)
    agent = serializers.UUIDField(required=False)
    position = serializers.IntegerField(required=False, min_value=1, max_value=LARGEST_NUMBER)
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)
    unsessioned = serializers.BooleanField(required=False)


class ActSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="event.id")
    engagement_id = serializers.UUIDField(source="event.engagement_id")
    position = serializers.IntegerField(source="event.position")
    at = serializers.DateTimeField(source="event.at")
    kind = serializers.CharField(source="event.kind")
    subject_id = serializers.UUIDField(source="event.subject_id")
    channel = serializers.CharField(source="event.channel")
    actor_kind = serializers.CharField(source="event.actor_kind")
    actor_id = serializers.UUIDField(source="event.actor_id")
    session_id = serializers.UUIDField(source="event.session_id", allow_null=True)
    responsible_id = serializers.UUIDField(source="event.responsible_id", allow_null=True)
    who = serializers.CharField()
    about = serializers.CharField(help_text="The member and role, the agent, or what was erased and why.")
    on_authority = serializers.CharField(source="authority", help_text="In words.")
    authority = serializers.DictField(source="event.authority", help_text="As the hashed event holds it.")
    authorised_at = serializers.IntegerField(
        allow_null=True, help_text="The position of the act that allowed an agent's session."
    )
    unsessioned = serializers.BooleanField(source="is_unsessioned")
    hash = serializers.CharField(source="event.hash")


class AccountabilitySerializer(serializers.Serializer):
    events = serializers.IntegerField()
    unsessioned = serializers.IntegerField()
    verified = serializers.BooleanField()
    problem = serializers.CharField(allow_null=True)
    head_hash = serializers.CharField(allow_blank=True)


@operation("GET", right=Right.READ, query=EventFilterSerializer, gives=ActSerializer, paged=True)
def list_events(call: Call) -> ExplainedEvents:
    """List the project's events, newest first: who, on whose authority, and through which door."""
    return ExplainedEvents(filtered_events(engagement=call.engagement, **call.query))


@operation("GET", right=Right.READ, gives=AccountabilitySerializer)
def read_accountability(call: Call) -> dict[str, Any]:
    """Verify the project's whole record, and count its unsessioned acts."""
    verdict = verify_engagement(call.engagement)
    return {
        "events": verdict.position,
        "unsessioned": count_unsessioned(engagement=call.engagement),
        "verified": verdict.is_whole,
        "problem": verdict.problem,
        "head_hash": verdict.head_hash,
    }
