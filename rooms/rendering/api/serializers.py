from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from loomworks.limits import LARGEST_NUMBER
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Composition, Letterhead, Render, RenderType, Specialist
from rooms.rendering.selectors import replacement_of
from rooms.shaping.models import Block, Citation, Shape


def version_field(*, required: bool = True) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=0, max_value=LARGEST_NUMBER, required=required)


def formats_field() -> serializers.ListField:
    wrong = {"invalid_choice": f"That format is not supported. Choose from {', '.join(FORMATS)}."}
    choice = serializers.ChoiceField(list(FORMATS), error_messages=wrong)
    return serializers.ListField(child=choice, min_length=1, max_length=20, required=False)


class ReviewFindingSerializer(serializers.Serializer):
    problem = serializers.CharField()
    quotation = serializers.CharField(allow_blank=True)
    by_model = serializers.BooleanField()


class CompositionSerializer(serializers.ModelSerializer):
    render_id = serializers.UUIDField()
    revision_id = serializers.UUIDField(allow_null=True, help_text="The draft that was asked for on sending it back.")
    job_id = serializers.UUIDField(allow_null=True)
    version = serializers.IntegerField()
    findings = ReviewFindingSerializer(many=True)

    class Meta:
        model = Composition
        fields = ("id", "render_id", "state", "version", "findings", "model", "revision_id", "job_id", "decided_at")


class RenderSerializer(serializers.ModelSerializer):
    state = serializers.ChoiceField([*Render.State.values, "failed"], source="status")
    engagement_id = serializers.UUIDField()
    shape_id = serializers.UUIDField()
    manifestation_id = serializers.UUIDField(source="shape.manifestation_id")
    render_type_id = serializers.UUIDField(allow_null=True, help_text="Null for an ad-hoc render.")
    job_id = serializers.UUIDField(allow_null=True)
    title = serializers.CharField()
    error = serializers.CharField(allow_blank=True)
    formats = serializers.ListField(child=serializers.CharField())
    version = serializers.IntegerField()
    out_of_date = serializers.BooleanField()
    changed_notes = serializers.IntegerField()
    internal = serializers.BooleanField(source="is_internal", help_text="Its files hold internal notes.")
    now_internal = serializers.IntegerField(help_text="Of the changed notes, those that were marked internal.")
    raises_alert = serializers.BooleanField()
    composition = CompositionSerializer(allow_null=True)
    retired_reason = serializers.CharField(allow_null=True)

    class Meta:
        model = Render
        fields = (
            *("id", "number", "title", "state", "error", "version", "out_of_date", "changed_notes", "raises_alert"),
            *("internal", "now_internal", "internal_left_out"),
            *("engagement_id", "shape_id", "manifestation_id", "render_type_id", "job_id", "specialist", "formats"),
            *("missing_characters", "composition", "erased", "produced_at", "retired_at", "retired_reason"),
        )


class SpecificationSerializer(serializers.ModelSerializer):
    state = serializers.CharField(source="status")
    shape_type = serializers.CharField(source="shape_type.key")
    manifestation_id = serializers.UUIDField()

    class Meta:
        model = Shape
        fields = ("id", "number", "title", "state", "version", "shape_type", "manifestation_id", "confirmed_at")


class RenderTypeSerializer(serializers.ModelSerializer):
    shape_type = serializers.CharField(source="shape_type.key")
    formats = serializers.ListField(child=serializers.CharField())
    agent_id = serializers.UUIDField(allow_null=True, help_text="The identity of this binding's specialist.")

    class Meta:
        model = RenderType
        fields = (
            *("id", "name", "shape_type", "formats", "specialist", "agent_id"),
            *("reviewed", "review_instructions", "active"),
        )


class RenderTypeChangeSerializer(serializers.Serializer):
    name = serializers.CharField(required=False)
    formats = formats_field()
    specialist = serializers.ChoiceField(Specialist.choices, required=False)
    reviewed = serializers.BooleanField(required=False)
    review_instructions = serializers.CharField(required=False, allow_blank=True)
    active = serializers.BooleanField(required=False)


class TracedNoteSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="assertion_id")
    display_number = serializers.IntegerField()
    version = serializers.IntegerField(source="version.number")
    state = serializers.CharField(source="version.state")
    content = serializers.CharField(source="version.content")
    current_content = serializers.SerializerMethodField(help_text="What the note says now, if it was corrected.")
    author = serializers.CharField(source="version.author_name")
    confirmed_by = serializers.CharField(source="version.status.committed_by.name")
    confirmed_at = serializers.DateTimeField(source="version.status.committed_at")
    source_name = serializers.CharField(source="assertion.source", allow_null=True)
    heading = serializers.ListField(source="assertion.heading", child=serializers.CharField())
    locator = serializers.CharField(source="assertion.locator", allow_blank=True)

    @extend_schema_field(serializers.CharField(allow_null=True))
    def get_current_content(self, citation: Citation) -> str | None:
        replacement = replacement_of(citation)
        return replacement.content if replacement else None


class TracedPassageSerializer(serializers.ModelSerializer):
    notes = TracedNoteSerializer(many=True, source="citations")
    author = serializers.CharField(source="author.name", allow_null=True)

    class Meta:
        model = Block
        fields = ("id", "kind", "text", "author", "notes")


class LetterheadSerializer(serializers.ModelSerializer):
    has_logo = serializers.SerializerMethodField()

    class Meta:
        model = Letterhead
        fields = ("team_name", "has_logo")

    def get_has_logo(self, letterhead: Letterhead) -> bool:
        return bool(letterhead.logo)
