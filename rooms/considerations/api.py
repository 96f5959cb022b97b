from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.limits import LARGEST_NUMBER
from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.considerations import actions, decisions
from rooms.considerations.models import Comment, Consideration, Origin, Outcome, WaitingBreach
from rooms.considerations.patterns import Pattern, dismissal_patterns
from rooms.considerations.related import deeper_dive
from rooms.considerations.selectors import comments_on, considerations_in, get_consideration, waiting_breaches
from rooms.memory.models import AssertionVersion


def _words(name: str) -> serializers.CharField:
    return serializers.CharField(source=f"{name}.body", allow_null=True)


class ConsiderationSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    number = serializers.IntegerField()
    origin = serializers.ChoiceField(Origin.choices)
    state = serializers.ChoiceField(Consideration.State.choices)
    version = serializers.IntegerField()
    question = serializers.CharField(source="question.body")
    detail = _words("detail")
    constraint = _words("constraint")
    assertion_id = serializers.UUIDField(source="note.assertion_id", allow_null=True)
    shape_id = serializers.UUIDField(allow_null=True)
    summary = _words("summary")
    summary_by_model = serializers.BooleanField()
    surfaced_to_id = serializers.UUIDField(allow_null=True)
    outcome = serializers.CharField(allow_blank=True, help_text=f"Empty, or one of {', '.join(Outcome.values)}.")
    rationale = _words("rationale")
    raised_by = serializers.CharField(source="author_name")
    closed_by = serializers.CharField(source="closed_by.name", allow_null=True)
    created_at = serializers.DateTimeField()
    closed_at = serializers.DateTimeField(allow_null=True)


class ConsiderationFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Consideration.State.choices, required=False)
    origin = serializers.ChoiceField(Origin.choices, required=False)
    shape_id = serializers.UUIDField(required=False)


class NewConsiderationSerializer(serializers.Serializer):
    question = serializers.CharField(max_length=actions.QUESTION_LIMIT)
    detail = serializers.CharField(max_length=actions.TEXT_LIMIT, required=False, allow_blank=True)
    assertion_id = serializers.UUIDField(required=False, help_text="The note that it is about.")


class ConsiderationCommentSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    text = serializers.CharField(source="text.body")
    author = serializers.CharField(source="author_name")
    created_at = serializers.DateTimeField()


class NewConsiderationCommentSerializer(serializers.Serializer):
    text = serializers.CharField(max_length=actions.TEXT_LIMIT)


class SurfacingSerializer(serializers.Serializer):
    person_id = serializers.UUIDField()


class ClosingSerializer(serializers.Serializer):
    version = serializers.IntegerField(min_value=1, max_value=LARGEST_NUMBER)
    outcome = serializers.ChoiceField([each.value for each in decisions.OUTCOMES], default=Outcome.RESOLVED.value)
    rationale = serializers.CharField(max_length=actions.TEXT_LIMIT, required=False, allow_blank=True)


class DeeperDiveNoteSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="assertion_id")
    display_number = serializers.IntegerField()
    state = serializers.CharField()
    version = serializers.IntegerField(source="number")
    content = serializers.CharField()


class DismissalPatternSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="constraint, question, note, source or agent.")
    subject = serializers.CharField()
    times = serializers.IntegerField()


@operation("GET", right=Right.READ, query=ConsiderationFilterSerializer, gives=ConsiderationSerializer, paged=True)
def list_considerations(call: Call) -> QuerySet[Consideration]:
    """List considerations, newest first."""
    return considerations_in(call.engagement).filter(**call.query)


class WaitingBreachSerializer(serializers.Serializer):
    note_id = serializers.UUIDField(source="note.assertion_id")
    display_number = serializers.IntegerField(source="note.display_number")


@operation("GET", right=Right.READ, gives=WaitingBreachSerializer, paged=True)
def list_waiting_breaches(call: Call) -> QuerySet[WaitingBreach]:
    """List the notes that seem to break a constraint, and are raised once it has fewer open considerations."""
    return waiting_breaches(call.engagement)


@operation("POST", right=Right.ADD, body=NewConsiderationSerializer, gives=ConsiderationSerializer, status=201)
def create_consideration(call: Call) -> Consideration:
    """Raise a question for a person to judge."""
    return actions.raise_by_hand(engagement=call.engagement, actor=call.actor, **call.body)


@operation("GET", right=Right.READ, gives=ConsiderationSerializer)
def read_consideration(call: Call, consideration_id: UUID) -> Consideration:
    """Read a consideration."""
    return get_consideration(engagement=call.engagement, consideration_id=consideration_id)


@operation("GET", right=Right.READ, gives=ConsiderationCommentSerializer, paged=True)
def list_consideration_comments(call: Call, consideration_id: UUID) -> QuerySet[Comment]:
    """List its comments, oldest first."""
    return comments_on(get_consideration(engagement=call.engagement, consideration_id=consideration_id))


@operation(
    "POST", right=Right.ADD, body=NewConsiderationCommentSerializer, gives=ConsiderationCommentSerializer, status=201
)
def comment_on_consideration(call: Call, consideration_id: UUID) -> Comment:
    """Comment on an open consideration. Its version moves on."""
    return actions.add_comment(
        engagement=call.engagement, actor=call.actor, consideration_id=consideration_id, **call.body
    )


@operation("POST", right=Right.ADD, gives=ConsiderationSerializer)
def summarise_consideration(call: Call, consideration_id: UUID) -> Consideration:
    """Summarise the discussion so far."""
    return actions.summarise(engagement=call.engagement, actor=call.actor, consideration_id=consideration_id)


@operation("POST", right=Right.ADD, body=SurfacingSerializer, gives=ConsiderationSerializer)
def surface_consideration(call: Call, consideration_id: UUID) -> Consideration:
    """Ask one member to look at it."""
    return actions.surface(engagement=call.engagement, actor=call.actor, consideration_id=consideration_id, **call.body)


@operation("GET", right=Right.READ, gives=DeeperDiveNoteSerializer, paged=True)
def dive_into_consideration(call: Call, consideration_id: UUID) -> list[AssertionVersion]:
    """List the saved notes that bear on it, best first."""
    return deeper_dive(get_consideration(engagement=call.engagement, consideration_id=consideration_id))


@operation("POST", right=Right.DECIDE, body=ClosingSerializer, gives=ConsiderationSerializer)
def close_consideration(call: Call, consideration_id: UUID) -> Consideration:
    """Close it with an outcome. Only a person can."""
    return decisions.close_consideration(
        engagement=call.engagement, actor=call.actor, consideration_id=consideration_id, **call.body
    )


@operation("GET", right=Right.READ, gives=DismissalPatternSerializer, paged=True)
def list_dismissal_patterns(call: Call) -> list[Pattern]:
    """Count what this project dismisses again and again."""
    return dismissal_patterns(call.engagement)
