from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.limits import LARGEST_NUMBER
from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory.readings.api import RegisterEntrySerializer
from rooms.memory.readings.models import Entry
from rooms.memory.readings.vocabulary import Kind
from rooms.memory.review import decisions
from rooms.memory.review.selectors import Boilerplate, Review, Versions, boilerplate_in, in_file_order
from rooms.memory.room.api.shapes import NoteSerializer
from rooms.memory.uploads.api import UploadSerializer
from rooms.memory.uploads.selectors import get_drop
from rooms.memory.uploads.waiting import set_aside


class DayQuestionSerializer(serializers.Serializer):
    source_id = serializers.UUIDField(source="source.id")
    note_id = serializers.UUIDField(source="example.assertion_id", help_text="One of the notes in question.")
    notes = serializers.IntegerField()
    choices = serializers.SerializerMethodField(help_text="Empty if the file gives no day at all.")

    def get_choices(self, question: Any) -> list[str]:
        return [day.iso for day in question.choices]


class DropReviewSerializer(serializers.Serializer):
    position = serializers.IntegerField(help_text="Send it back to confirm or dismiss what is counted here.")
    added_by = serializers.CharField(source="drop.sender", help_text="For mail, it says whether a member sent it.")
    is_reading = serializers.BooleanField(help_text="Until it is false, the drop cannot be confirmed.")
    is_comparing = serializers.BooleanField(help_text="More contradictions may yet be found.")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Confirming saves `rest` of `notes`.")
    day_questions = DayQuestionSerializer(many=True)
    files_to_check = UploadSerializer(many=True)


class DropNotesFilterSerializer(serializers.Serializer):
    part = serializers.ChoiceField(["waiting", "flagged", "rest", "set_aside"], default="waiting")


class DropEntriesFilterSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.choices)


class SeenDropSerializer(serializers.Serializer):
    position = serializers.IntegerField(min_value=0, max_value=LARGEST_NUMBER, help_text="From the review.")


class DropConfirmationSerializer(SeenDropSerializer):
    keeping_both = serializers.BooleanField(default=False, help_text="Also save notes that seem to contradict others.")


class DropResultSerializer(serializers.Serializer):
    saved = serializers.IntegerField()
    dismissed = serializers.IntegerField()
    waiting = serializers.IntegerField(help_text="Flagged, or added or edited after `position`.")
    set_aside = serializers.IntegerField()


class SetAsideSerializer(serializers.Serializer):
    example = NoteSerializer()
    notes = serializers.IntegerField(help_text="How many have its words.")
    reason = serializers.CharField(source="example.reading.boilerplate")


class RestoringSerializer(serializers.Serializer):
    drop_id = serializers.UUIDField(required=False, help_text="Only those of this drop.")


class RestoredSerializer(serializers.Serializer):
    restored = serializers.IntegerField()


class SettledDaySerializer(serializers.Serializer):
    said_on = serializers.CharField(max_length=10, help_text="2024-03-05, or 2024-03.")


def _review(call: Call, drop_id: UUID) -> Review:
    drop = get_drop(engagement=call.engagement, drop_id=drop_id)
    return Review(drop, call.actor.responsible, call.engagement.position)


@operation("GET", right=Right.READ, gives=DropReviewSerializer)
def read_drop_review(call: Call, drop_id: UUID) -> Review:
    """Read what a drop holds, and what in it needs a person."""
    return _review(call, drop_id)


@operation("GET", right=Right.READ, query=DropNotesFilterSerializer, gives=NoteSerializer, paged=True)
def list_drop_notes(call: Call, drop_id: UUID) -> Versions:
    """List a drop's held notes, file by file."""
    return in_file_order(getattr(_review(call, drop_id), call.query["part"]))


@operation("GET", right=Right.READ, query=DropEntriesFilterSerializer, gives=RegisterEntrySerializer, paged=True)
def list_drop_entries(call: Call, drop_id: UUID) -> QuerySet[Entry]:
    """List the decisions, actions, risks or questions in a drop's held notes, the latest first."""
    return _review(call, drop_id).entries(call.query["kind"])


@operation("POST", right=Right.DECIDE, body=DropConfirmationSerializer, gives=DropResultSerializer)
def commit_drop(call: Call, drop_id: UUID) -> decisions.DropResult:
    """Commit a drop's notes as they stood at a position, except boilerplate and contradictions."""
    return decisions.confirm_drop(engagement=call.engagement, actor=call.actor, drop_id=drop_id, **call.body)


@operation("POST", right=Right.DECIDE, body=SeenDropSerializer, gives=DropResultSerializer)
def discard_drop(call: Call, drop_id: UUID) -> decisions.DropResult:
    """Discard all of a drop's held notes as they stood at a position."""
    return decisions.dismiss_drop(engagement=call.engagement, actor=call.actor, drop_id=drop_id, **call.body)


@operation("GET", right=Right.READ, gives=SetAsideSerializer, paged=True)
def list_set_aside(call: Call) -> list[Boilerplate]:
    """List the boilerplate that is set aside, with each wording once."""
    return boilerplate_in(set_aside([call.engagement]))


@operation("POST", right=Right.DECIDE, body=RestoringSerializer, gives=RestoredSerializer)
def restore_set_aside(call: Call, assertion_id: UUID) -> dict[str, int]:
    """Return a set-aside note, and all that have its words, to their reviews."""
    count = decisions.restore_boilerplate(
        engagement=call.engagement, actor=call.actor, assertion_id=assertion_id, **call.body
    )
    return {"restored": count}


@operation("POST", right=Right.DECIDE, body=SettledDaySerializer, status=204)
def settle_note_day(call: Call, assertion_id: UUID) -> None:
    """Answer one of a review's day questions, for all of its notes."""
    decisions.settle_day(engagement=call.engagement, actor=call.actor, assertion_id=assertion_id, **call.body)
