from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.manifestation.api import version_field
from rooms.memory.models import Force
from rooms.shaping.composing.declared import FORMS, TAKES
from rooms.shaping.decisions import declaring
from rooms.shaping.models import ShapeType, Shaping
from rooms.shaping.selectors import get_shape_type_by_id, get_shaping, shape_types_of, shapings_of
from rooms.shaping.selectors.recipes import RecipeVersion, versions_of


def _phrases(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=help_text)


class SelectionSerializer(serializers.Serializer):
    words = _phrases("Only notes that match one of these phrases.")
    without = _phrases("No note that matches one of these phrases.")
    sources = _phrases("Only notes from a source whose name contains one of these.")
    forces = _phrases(f"Only notes with one of these forces: {', '.join(Force.values)}.")


class SectionRuleSerializer(serializers.Serializer):
    title = serializers.CharField()
    takes = serializers.ChoiceField(list(TAKES), default="matching")
    words = _phrases("For `matching`, the title's words by default.")
    form = serializers.CharField(default="prose", help_text=f"One of: {', '.join(FORMS)}.")
    limit = serializers.IntegerField(min_value=1, max_value=declaring.LONGEST_SECTION, required=False, allow_null=True)


class RecipeSerializer(serializers.Serializer):
    name = serializers.CharField()
    outside_reader = serializers.BooleanField(required=False, help_text="Internal notes are left out.")
    selection = SelectionSerializer(required=False)


class NewShapeTypeSerializer(RecipeSerializer):
    description = serializers.CharField(required=False, allow_blank=True)
    reader = serializers.CharField(required=False, allow_blank=True)
    sections = SectionRuleSerializer(many=True)


class ShapeTypeSerializer(NewShapeTypeSerializer):
    id = serializers.UUIDField()
    key = serializers.CharField()
    built_in = serializers.BooleanField()
    version = serializers.IntegerField()


class ShapeTypeChangeSerializer(NewShapeTypeSerializer):
    version = version_field()
    name = serializers.CharField(required=False)
    sections = SectionRuleSerializer(many=True, required=False)


class ShapingFieldsSerializer(RecipeSerializer):
    title = serializers.CharField(required=False, allow_blank=True)
    instructions = serializers.CharField(required=False, allow_blank=True)
    length = serializers.ChoiceField(Shaping.Length.values, required=False)


class NewShapingSerializer(ShapingFieldsSerializer):
    shape_type = serializers.CharField(max_length=64, help_text="A type's key.")


class ShapingChangeSerializer(ShapingFieldsSerializer):
    version = version_field()
    name = serializers.CharField(required=False)


class ShapingSerializer(ShapingFieldsSerializer):
    id = serializers.UUIDField()
    shape_type = serializers.CharField(source="shape_type.key")
    is_default = serializers.BooleanField()
    hidden = serializers.BooleanField()
    version = serializers.IntegerField()


class ShapingVersionSerializer(serializers.Serializer):
    version = serializers.IntegerField()
    at = serializers.DateTimeField()
    by = serializers.CharField()
    recipe = serializers.DictField()


@operation("GET", right=Right.READ, gives=ShapeTypeSerializer, paged=True)
def list_shape_types(call: Call) -> QuerySet[ShapeType]:
    """List the types of document."""
    return shape_types_of(call.engagement)


@operation("POST", right=Right.DECIDE, body=NewShapeTypeSerializer, gives=ShapeTypeSerializer, status=201)
def declare_shape_type(call: Call) -> ShapeType:
    """Declare a type of document: its reader, what it selects and its sections."""
    return declaring.declare_shape_type(engagement=call.engagement, actor=call.actor, fields=call.body)


@operation("GET", right=Right.READ, gives=ShapeTypeSerializer)
def read_shape_type(call: Call, shape_type_id: UUID) -> ShapeType:
    """Read a type of document."""
    return get_shape_type_by_id(engagement=call.engagement, shape_type_id=shape_type_id)


@operation("POST", right=Right.DECIDE, body=ShapeTypeChangeSerializer, gives=ShapeTypeSerializer)
def change_shape_type(call: Call, shape_type_id: UUID) -> ShapeType:
    """Change the fields that are given."""
    return declaring.change_shape_type(
        engagement=call.engagement,
        actor=call.actor,
        shape_type_id=shape_type_id,
        version=call.body["version"],
        fields=call.body,
    )


@operation("GET", right=Right.READ, gives=ShapingSerializer, paged=True)
def list_shapings(call: Call) -> QuerySet[Shaping]:
    """List the shapings, hidden ones included."""
    return shapings_of(call.engagement)


@operation("POST", right=Right.DECIDE, body=NewShapingSerializer, gives=ShapingSerializer, status=201)
def create_shaping(call: Call) -> Shaping:
    """Make a recipe for a type of document."""
    return declaring.create_shaping(
        engagement=call.engagement, actor=call.actor, shape_type=call.body["shape_type"], fields=call.body
    )


@operation("GET", right=Right.READ, gives=ShapingSerializer)
def read_shaping(call: Call, shaping_id: UUID) -> Shaping:
    """Read a shaping."""
    return get_shaping(engagement=call.engagement, shaping_id=shaping_id)


@operation("POST", right=Right.DECIDE, body=ShapingChangeSerializer, gives=ShapingSerializer)
def change_shaping(call: Call, shaping_id: UUID) -> Shaping:
    """Save a new version of a shaping, with the fields that are given."""
    return declaring.change_shaping(
        engagement=call.engagement,
        actor=call.actor,
        shaping_id=shaping_id,
        version=call.body["version"],
        fields=call.body,
    )


@operation("GET", right=Right.READ, gives=ShapingVersionSerializer, paged=True)
def list_shaping_versions(call: Call, shaping_id: UUID) -> list[RecipeVersion]:
    """List the versions of a shaping that people saved, newest first."""
    return versions_of(get_shaping(engagement=call.engagement, shaping_id=shaping_id))


@operation("POST", right=Right.DECIDE, gives=ShapingSerializer)
def hide_shaping(call: Call, shaping_id: UUID) -> Shaping:
    """Stop offering a shaping. Its drafts stay."""
    return declaring.set_shaping_hidden(
        engagement=call.engagement, actor=call.actor, shaping_id=shaping_id, hidden=True
    )


@operation("POST", right=Right.DECIDE, gives=ShapingSerializer)
def restore_shaping(call: Call, shaping_id: UUID) -> Shaping:
    """Offer a hidden shaping again."""
    return declaring.set_shaping_hidden(
        engagement=call.engagement, actor=call.actor, shaping_id=shaping_id, hidden=False
    )
