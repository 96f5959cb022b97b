from uuid import UUID

from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.rendering.api.serializers import RenderTypeSerializer, SpecificationSerializer, version_field
from rooms.rendering.confirmation import confirm_and_render
from rooms.rendering.models import RenderType
from rooms.rendering.selectors import types_to_produce
from rooms.shaping.models import Shape
from rooms.shaping.selectors import get_shape


class ConfirmShapeSerializer(serializers.Serializer):
    version = version_field()
    rationale = serializers.CharField(required=False, allow_blank=True, help_text="Needed if the shape has gaps.")
    keep_notes = serializers.ListField(
        child=version_field(), required=False, help_text="The corrected or withdrawn notes to keep as drafted."
    )


@operation("POST", right=Right.DECIDE, body=ConfirmShapeSerializer, gives=SpecificationSerializer)
def confirm_shape(call: Call, shape_id: UUID) -> Shape:
    """Confirm a shape, and queue its renders. Repeating it changes nothing."""
    return confirm_and_render(engagement=call.engagement, actor=call.actor, shape_id=shape_id, **call.body)


@operation("GET", right=Right.READ, gives=RenderTypeSerializer, paged=True)
def list_what_confirming_produces(call: Call, shape_id: UUID) -> list[RenderType]:
    """List the render types that confirming this shape will produce."""
    return types_to_produce(get_shape(engagement=call.engagement, shape_id=shape_id))
