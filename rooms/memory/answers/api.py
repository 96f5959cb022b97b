from uuid import UUID

from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory.answers.actions import answer_question
from rooms.memory.answers.models import Answer
from rooms.memory.answers.selectors import get_answer
from rooms.memory.moments import position_at
from rooms.memory.search.api import AS_OF


class AskedQuestionSerializer(serializers.Serializer):
    question = serializers.CharField(help_text="Up to 2,000 characters.")
    as_of = serializers.CharField(required=False, help_text=f"Answer from the notes that stood then. {AS_OF}")


class CitedNoteSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="assertion_id")
    display_number = serializers.IntegerField()
    version = serializers.IntegerField(source="number")


class AnswerStatementSerializer(serializers.Serializer):
    text = serializers.CharField(allow_blank=True, help_text="The model's words; empty when the note is quoted.")
    quotation = serializers.CharField()
    mark = serializers.ListField(
        child=serializers.IntegerField(), allow_null=True, help_text="The matching sentence's span in the quotation."
    )
    notes = CitedNoteSerializer(many=True, source="versions")


class CheckedAnswerSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    mode = serializers.CharField(help_text=", ".join(Answer.Mode.values))
    text = serializers.CharField()
    statements = AnswerStatementSerializer(many=True)
    sources = CitedNoteSerializer(many=True, help_text="Best first.")
    remarks = serializers.ListField(child=serializers.CharField())
    model = serializers.CharField(allow_blank=True)
    position = serializers.IntegerField()


@operation("POST", right=Right.READ, body=AskedQuestionSerializer, gives=CheckedAnswerSerializer)
def ask_memory(call: Call) -> Answer:
    """Answer a question from the committed notes, with sources."""
    as_of = position_at(call.engagement, call.body["as_of"]) if "as_of" in call.body else None
    return answer_question(engagement=call.engagement, actor=call.actor, question=call.body["question"], as_of=as_of)


@operation("GET", right=Right.READ, gives=CheckedAnswerSerializer)
def read_answer(call: Call, answer_id: UUID) -> Answer:
    """Read an answer as it was stored."""
    return get_answer(engagement=call.engagement, answer_id=answer_id)
