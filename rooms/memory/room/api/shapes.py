"""The JSON of the Memory room."""

from rest_framework import serializers

from loomworks.accounts.actors import ActorKind, Channel
from loomworks.limits import LARGEST_NUMBER
from rooms.memory.actions import BATCH_LIMIT
from rooms.memory.conflicts.models import Flag
from rooms.memory.models import AssertionVersion, Force, How, State
from rooms.memory.room.selectors import LISTS

MOMENT = "A date (in your time zone), an ISO 8601 time, or a position in the record."


def _version() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LARGEST_NUMBER, help_text="The version that you saw.")


class NoteSerializer(serializers.Serializer):
    """One version of a note."""

    id = serializers.UUIDField(source="assertion_id")
    display_number = serializers.IntegerField()
    state = serializers.ChoiceField(State.choices)
    version = serializers.IntegerField(source="number")
    content = serializers.CharField()
    normative_force = serializers.ChoiceField(Force.choices)
    how = serializers.ChoiceField(How.choices)
    author = serializers.CharField(source="author_name")
    author_kind = serializers.ChoiceField(ActorKind.choices)
    created_at = serializers.DateTimeField()
    position = serializers.IntegerField()
    committed_by = serializers.CharField(source="status.committed_by", allow_null=True)
    committed_at = serializers.DateTimeField(source="status.committed_at", allow_null=True)
    committed_position = serializers.IntegerField(source="status.committed_position", allow_null=True)
    ended_position = serializers.IntegerField(source="status.ended_position", allow_null=True)
    rationale = serializers.CharField(source="status.rationale", allow_null=True)
    source_id = serializers.UUIDField(source="assertion.source_id", allow_null=True)
    source_name = serializers.CharField(source="assertion.source", allow_null=True)
    heading = serializers.ListField(child=serializers.CharField())
    locator = serializers.CharField(source="assertion.locator", allow_blank=True)
    said_on = serializers.CharField(allow_null=True, help_text="As 2024-03-05, or 2024-03 if only the month is known.")
    internal = serializers.BooleanField(source="assertion.is_internal")
    private = serializers.BooleanField(source="is_private", help_text="Said in chat, and so far seen only by you.")
    review_by = serializers.DateField(source="assertion.review_by", allow_null=True)


class NoteDetailSerializer(NoteSerializer):
    held_version = serializers.SerializerMethodField(help_text="The version that waits for a person, if any does.")

    def get_held_version(self, version: AssertionVersion) -> int | None:
        held = version.assertion.versions.filter(status__state=State.HELD)
        return held.values_list("number", flat=True).first()


class NotesSerializer(serializers.Serializer):
    results = NoteSerializer(many=True)


class NoteFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(
        list(LISTS), required=False, allow_blank=True, help_text="By default, held and committed."
    )
    as_of = serializers.CharField(required=False, help_text=f"The notes that stood then. {MOMENT}")
    source_id = serializers.UUIDField(required=False)
    number = serializers.IntegerField(required=False, min_value=0, max_value=LARGEST_NUMBER)
    due = serializers.BooleanField(required=False, help_text="Only committed notes whose review-by date has come.")
    said_since = serializers.DateField(required=False, help_text="Said on or after this day.")
    said_until = serializers.DateField(required=False, help_text="Said on or before this day.")
    order = serializers.ChoiceField(["said_on", "-said_on"], required=False, help_text="By default, by number.")


class NoteTextSerializer(serializers.Serializer):
    content = serializers.CharField(help_text="Up to 20,000 characters.")
    normative_force = serializers.ChoiceField(Force.choices, required=False)


class NewNoteSerializer(NoteTextSerializer):
    internal = serializers.BooleanField(required=False)


class DatedNoteSerializer(NewNoteSerializer):
    said_on = serializers.CharField(
        required=False, allow_null=True, help_text="As 2024-03-05 or 2024-03, if not today. Only a person may give it."
    )


class BatchNoteSerializer(NewNoteSerializer):
    heading = serializers.ListField(child=serializers.CharField(max_length=300), max_length=10, required=False)
    locator = serializers.CharField(max_length=300, required=False, allow_blank=True)


class NoteBatchSerializer(serializers.Serializer):
    notes = serializers.ListField(child=BatchNoteSerializer(), min_length=1, max_length=BATCH_LIMIT)

    def get_fields(self) -> dict[str, serializers.Field]:
        # A serializer has a `source` attribute of its own, so the field cannot be declared like the others.
        return {"source": serializers.CharField(max_length=255), **super().get_fields()}


class SeenVersionSerializer(serializers.Serializer):
    version = _version()


class SeenNoteSerializer(SeenVersionSerializer):
    id = serializers.UUIDField()


class SeenNotesSerializer(serializers.Serializer):
    items = serializers.ListField(child=SeenNoteSerializer(), min_length=1, max_length=BATCH_LIMIT)


class NoteRevisionSerializer(NoteTextSerializer):
    version = _version()


class NoteRetractionSerializer(SeenVersionSerializer):
    rationale = serializers.CharField(help_text="Up to 2,000 characters.")


class NoteReplacementSerializer(SeenVersionSerializer):
    replaces = SeenNoteSerializer()


class NoteMoveSerializer(SeenVersionSerializer):
    engagement_id = serializers.UUIDField()


class NoteKeepingSerializer(SeenVersionSerializer):
    review_by = serializers.DateField(
        required=False, allow_null=True, help_text="The next review, if there is to be one."
    )


class ReviewDateSerializer(serializers.Serializer):
    review_by = serializers.DateField(allow_null=True)


class InternalMarkSerializer(serializers.Serializer):
    internal = serializers.BooleanField()


class NoteDiffRunSerializer(serializers.Serializer):
    change = serializers.CharField(help_text="same, removed or added")
    text = serializers.CharField()


class NoteStepSerializer(serializers.Serializer):
    kind = serializers.CharField(source="event.kind")
    role = serializers.CharField()
    by = serializers.CharField()
    at = serializers.DateTimeField(source="event.at")
    position = serializers.IntegerField(source="event.position")
    channel = serializers.ChoiceField(Channel.choices, source="event.channel")
    version = serializers.IntegerField(source="version.number", allow_null=True)
    content = serializers.CharField(source="written.content", allow_null=True)
    diff = NoteDiffRunSerializer(many=True)
    rationale = serializers.CharField(allow_null=True)


class NoteSpanSerializer(serializers.Serializer):
    since = serializers.CharField(help_text=MOMENT)
    until = serializers.CharField(required=False, help_text="The same; by default, now.")


class NoteChangeSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text="added, revised or retracted")
    before = NoteSerializer(allow_null=True)
    after = NoteSerializer(allow_null=True)


class NoteFlagSerializer(serializers.Serializer):
    kind = serializers.CharField(help_text=" or ".join(Flag.Kind.values))
    difference = serializers.CharField(allow_blank=True, help_text=", ".join(Flag.Difference.values))
    by_model = serializers.BooleanField()
    id = serializers.UUIDField(source="saved.assertion_id")
    display_number = serializers.IntegerField(source="saved.display_number")
    version = serializers.IntegerField(source="saved.number")
    content = serializers.CharField(source="saved.content")
    state = serializers.CharField(source="saved.state", help_text="committed, or held for a note of the same file")


class FlaggedNoteSerializer(serializers.Serializer):
    note = NoteSerializer()
    check = serializers.CharField(
        help_text="done, pending, partial until the comparing model is here, or unchecked when no job is on its way"
    )
    flags = NoteFlagSerializer(many=True)


class NoteSourceSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="source.id")
    name = serializers.CharField(source="source.name")
    internal = serializers.BooleanField(source="source.internal")
    created_at = serializers.DateTimeField(source="source.created_at")
    held = serializers.IntegerField()
    committed = serializers.IntegerField(source="saved")
    position = serializers.IntegerField(help_text="Name it when deciding on the source.")


class SourceDecisionSerializer(serializers.Serializer):
    position = serializers.IntegerField(min_value=0, max_value=2**53, help_text="Notes held after it stay held.")
    heading = serializers.ListField(
        child=serializers.CharField(), max_length=50, required=False, help_text="One section only."
    )


class DecidedCountSerializer(serializers.Serializer):
    count = serializers.IntegerField()
