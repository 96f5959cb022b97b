from uuid import UUID

from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory.answers.actions import answer_question
from rooms.memory.answers.followups import Exchange
from rooms.memory.answers.models import Answer, Role
from rooms.memory.answers.selectors import get_answer
from rooms.memory.moments import position_at
from rooms.memory.search.api import AS_OF
from rooms.memory.search.selectors import QUERY_LIMIT


class ExchangeSerializer(serializers.Serializer):
    question = serializers.CharField(max_length=QUERY_LIMIT)
    answer_id = serializers.UUIDField(required=False, allow_null=True)


class AskedQuestionSerializer(serializers.Serializer):
    question = serializers.CharField(help_text="Up to 2,000 characters.")
    as_of = serializers.CharField(required=False, help_text=f"Answer from the notes that stood then. {AS_OF}")
    earlier = ExchangeSerializer(
        many=True, required=False, help_text="Your last questions, oldest first, for one such as “and in May?”."
    )
    with_own_space = serializers.BooleanField(default=False, help_text="Look in Your space too. Not for an agent.")


class CitedNoteSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="assertion_id")
    display_number = serializers.IntegerField()
    version = serializers.IntegerField(source="number")
    said_on = serializers.CharField(allow_null=True)
    heading = serializers.ListField(child=serializers.CharField())
    source_name = serializers.CharField(source="assertion.source", allow_null=True)


class AnswerStatementSerializer(serializers.Serializer):
    text = serializers.CharField(allow_blank=True, help_text="The model's words; empty when the note is quoted.")
    quotation = serializers.CharField()
    mark = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="The matching sentence's span in the quotation."
    )
    words = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="The span of the words in it that answer."
    )
    role = serializers.CharField(help_text=", ".join(Role.values))
    detail = serializers.CharField(allow_blank=True, help_text="An entry's subject, owner, due day and state.")
    notes = CitedNoteSerializer(many=True, source="versions")


class CheckedAnswerSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    engagement_id = serializers.UUIDField(help_text="The project, or Your space if the answer came from there.")
    answered = serializers.BooleanField()
    unread = serializers.BooleanField(help_text="Nothing answers so far, but not everything could be read yet.")
    mode = serializers.CharField(help_text=", ".join(Answer.Mode.values))
    text = serializers.CharField()
    lead = serializers.CharField(allow_blank=True, help_text="What comes before the statements, such as a count.")
    total = serializers.IntegerField(allow_null=True, help_text="For a list: how many there are, shown or not.")
    statements = AnswerStatementSerializer(many=True, help_text="The first is the answer.")
    nearby = AnswerStatementSerializer(many=True, help_text="When nothing answers: notes that come near, and do not.")
    sources = CitedNoteSerializer(many=True, help_text="Best first.")
    remarks = serializers.ListField(child=serializers.CharField())
    model = serializers.CharField(allow_blank=True)
    position = serializers.IntegerField()


@operation("POST", right=Right.READ, body=AskedQuestionSerializer, gives=CheckedAnswerSerializer)
def ask_memory(call: Call) -> Answer:
    """Answer a question from the committed notes, with sources."""
    as_of = position_at(call.engagement, call.body["as_of"]) if "as_of" in call.body else None
    return answer_question(
        engagement=call.engagement,
        actor=call.actor,
        question=call.body["question"],
        earlier=[Exchange(**each) for each in call.body.get("earlier", [])],
        with_own_space=call.body["with_own_space"],
        as_of=as_of,
    )


@operation("GET", right=Right.READ, gives=CheckedAnswerSerializer)
def read_answer(call: Call, answer_id: UUID) -> Answer:
    """Read an answer as it was stored."""
    return get_answer(engagement=call.engagement, answer_id=answer_id)
