from uuid import UUID

from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.shaping.api.blocks import BlockDecisionSerializer, EditedBlockSerializer, edited
from rooms.shaping.api.drafts import ShapeSerializer, seen_in
from rooms.shaping.decisions import offers
from rooms.shaping.models import Omission, Shape
from rooms.shaping.selectors import get_shape
from rooms.shaping.selectors.offers import LeftOut, SetAside, left_out_of, set_aside_in


class LeftOutSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="note.id")
    display_number = serializers.IntegerField(source="note.number")
    content = serializers.CharField(source="note.text")
    reason = serializers.CharField(help_text=f"One of: {', '.join(Omission.values)}.")


class SetAsideEditSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="edit.id")
    text = serializers.CharField(source="edit.text")
    author = serializers.CharField(source="edit.author.name", allow_null=True)
    shape_id = serializers.UUIDField(source="edit.shape_id", help_text="The draft in which it was made.")
    block_id = serializers.UUIDField(source="beside.id", allow_null=True, help_text="What it would replace or follow.")
    replaces = serializers.BooleanField()


@operation("GET", right=Right.READ, gives=LeftOutSerializer, paged=True)
def list_left_out(call: Call, shape_id: UUID) -> list[LeftOut]:
    """List the notes that a draft could have used and did not, likeliest first."""
    return left_out_of(get_shape(engagement=call.engagement, shape_id=shape_id))


@operation("POST", right=Right.DECIDE, body=BlockDecisionSerializer, gives=EditedBlockSerializer, status=201)
def include_note(call: Call, shape_id: UUID, number: int) -> dict[str, object]:
    """Add a note that was left out."""
    return edited(call, offers.include_note(seen_in(call, shape_id), number=number))


@operation("GET", right=Right.READ, gives=SetAsideEditSerializer, paged=True)
def list_set_aside_edits(call: Call, shape_id: UUID) -> list[SetAside]:
    """List the edits to earlier drafts that could not be carried into this one."""
    return set_aside_in(get_shape(engagement=call.engagement, shape_id=shape_id))


@operation("POST", right=Right.DECIDE, body=BlockDecisionSerializer, gives=EditedBlockSerializer)
def keep_edit(call: Call, shape_id: UUID, edit_id: UUID) -> dict[str, object]:
    """Put an earlier edit into this draft."""
    return edited(call, offers.keep_edit(seen_in(call, shape_id), edit_id=edit_id))


@operation("POST", right=Right.DECIDE, body=BlockDecisionSerializer, gives=ShapeSerializer)
def drop_edit(call: Call, shape_id: UUID, edit_id: UUID) -> Shape:
    """Stop offering an earlier edit."""
    return offers.drop_edit(seen_in(call, shape_id), edit_id=edit_id)
