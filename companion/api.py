from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from companion import turns
from companion.classifier.classify import Classification
from companion.intents import Intent
from companion.models import Turn
from companion.selectors import readable_turns
from companion.wording import Status
from loomworks.web.api.operations import Call, operation

INTENTS = [intent.value for intent in Intent]


class MessageSerializer(serializers.Serializer):
    message = serializers.CharField(allow_blank=True, help_text=f"Up to {turns.MESSAGE_LIMIT:,} characters.")
    engagement_id = serializers.UUIDField(required=False, allow_null=True, help_text="By default, the person's focus.")


class ConverseSerializer(MessageSerializer):
    intent_hint = serializers.ChoiceField(
        INTENTS, required=False, allow_null=True, help_text="Replaces the classifier, and none of the guards."
    )
    spoken = serializers.BooleanField(default=False)


class ProposalAnswerSerializer(serializers.Serializer):
    accept = serializers.BooleanField()


class ClassificationSerializer(serializers.Serializer):
    intent = serializers.ChoiceField(INTENTS)
    confidence = serializers.FloatField()


class TurnSourceSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="note, personal_note, file, snapshot, draft or artifact.")
    item_id = serializers.UUIDField()
    display_number = serializers.IntegerField(allow_null=True)
    url = serializers.CharField()
    said_on = serializers.CharField(allow_null=True, default=None, help_text="A note's day, or its month.")


class TurnButtonSerializer(serializers.Serializer):
    """A link, or a message to send next: `say`, or else the same one, with `intent` as its hint."""

    label = serializers.CharField()  # type: ignore[assignment]
    url = serializers.CharField(required=False)
    say = serializers.CharField(required=False)
    intent = serializers.CharField(required=False)
    engagement_id = serializers.UUIDField(required=False)


class TurnSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    engagement_id = serializers.UUIDField(allow_null=True)
    created_at = serializers.DateTimeField()
    message = serializers.CharField()
    spoken = serializers.BooleanField()
    companion_message = serializers.CharField()
    classified_intent = serializers.ChoiceField(INTENTS, source="intent")
    confidence = serializers.FloatField()
    outcome = serializers.ChoiceField([status.value for status in Status])
    changed = serializers.BooleanField()
    answered = serializers.BooleanField(
        allow_null=True, help_text="False if it looked in vain; null if it did not look."
    )
    receipt = serializers.CharField()
    is_models_words = serializers.BooleanField()
    model = serializers.CharField(allow_blank=True)
    sources = TurnSourceSerializer(many=True, allow_null=True)
    note_ids = serializers.ListField(child=serializers.UUIDField())
    approval_ids = serializers.ListField(child=serializers.UUIDField())
    buttons = TurnButtonSerializer(many=True)
    go_to = serializers.CharField(allow_blank=True)


@operation("POST", body=ConverseSerializer, gives=TurnSerializer)
def converse(call: Call) -> Turn:
    """Say something to the Companion."""
    hint = call.body.pop("intent_hint", None)
    return turns.take_turn(actor=call.actor, intent_hint=Intent(hint) if hint else None, **call.body)


@operation("POST", body=MessageSerializer, gives=ClassificationSerializer)
def classify_message(call: Call) -> Classification:
    """A message's intent, after the threshold. It acts on nothing and stores no turn."""
    return turns.classify_only(actor=call.actor, **call.body)


@operation("GET", gives=TurnSerializer, paged=True)
def list_turns(call: Call) -> QuerySet[Turn]:
    """Your conversation, newest first."""
    return readable_turns(person=call.person)


@operation("POST", body=ProposalAnswerSerializer, gives=TurnSerializer)
def answer_proposal(call: Call, turn_id: UUID) -> Turn:
    """Accept or decline the change that a turn proposed."""
    return turns.answer_proposal(actor=call.actor, turn_id=turn_id, accept=call.body["accept"])
