from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.manifestation.api import place_field, version_field
from rooms.shaping.api.drafts import seen_in
from rooms.shaping.decisions import editing
from rooms.shaping.models import Block
from rooms.shaping.selectors import blocks_with_notes, get_block, get_shape
from rooms.shaping.selectors.flags import flags_of


class BlockNoteSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="assertion_id")
    display_number = serializers.IntegerField()
    version = serializers.IntegerField(source="version.number")
    state = serializers.CharField(source="version.state", help_text="Of that version, now.")
    content = serializers.CharField(source="version.content")


class BlockSerializer(serializers.ModelSerializer):
    kind = serializers.CharField(help_text=f"One of: {', '.join(Block.Kind.values)}.")
    columns = serializers.ListField(child=serializers.CharField(allow_blank=True))
    cells = serializers.ListField(child=serializers.CharField(allow_blank=True))
    author = serializers.CharField(source="author.name", allow_null=True)
    notes = BlockNoteSerializer(source="citations", many=True)
    outdated = serializers.SerializerMethodField(help_text="Its sentences or cells whose notes have changed since.")

    class Meta:
        model = Block
        fields = (
            "id",
            "place",
            "kind",
            "text",
            "level",
            "ordered",
            "columns",
            "cells",
            "origin",
            "author",
            "removed",
            "notes",
            "outdated",
        )

    def get_outdated(self, block: Block) -> list[str]:
        return [text for flags in flags_of([block]).values() for text in flags.touched]


class EditedBlockSerializer(serializers.Serializer):
    version = serializers.IntegerField(help_text="The draft's, after the edit.")
    block = BlockSerializer()


class BlockDecisionSerializer(serializers.Serializer):
    version = version_field()


class BlockNotesSerializer(BlockDecisionSerializer):
    notes = serializers.ListField(child=version_field(), required=False, help_text="Numbers of the notes it rests on.")


class NewBlockSerializer(BlockNotesSerializer):
    text = serializers.CharField()
    kind = serializers.CharField(required=False, help_text=f"One of: {', '.join(editing.ADDABLE_KINDS)}.")
    after = serializers.UUIDField(required=False, help_text="By default, it goes at the top.")


class BlockEditSerializer(BlockNotesSerializer):
    text = serializers.CharField(required=False)
    cells = serializers.ListField(child=serializers.CharField(allow_blank=True), required=False)


class BlockMoveSerializer(BlockDecisionSerializer):
    place = place_field()


def edited(call: Call, block: Block) -> dict[str, object]:
    shape = get_shape(engagement=call.engagement, shape_id=block.shape_id)
    return {"version": shape.version, "block": get_block(shape=shape, block_id=block.id)}


@operation("GET", right=Right.READ, gives=BlockSerializer, paged=True)
def list_blocks(call: Call, shape_id: UUID) -> QuerySet[Block]:
    """List a draft's blocks in order, each with the note versions that it rests on."""
    return blocks_with_notes(get_shape(engagement=call.engagement, shape_id=shape_id))


@operation("POST", right=Right.DECIDE, body=NewBlockSerializer, gives=EditedBlockSerializer, status=201)
def add_block(call: Call, shape_id: UUID) -> dict[str, object]:
    """Add a block of your own to a draft."""
    return edited(call, editing.add_block(seen_in(call, shape_id), **call.body))


@operation("POST", right=Right.DECIDE, body=BlockEditSerializer, gives=EditedBlockSerializer)
def edit_block(call: Call, shape_id: UUID, block_id: UUID) -> dict[str, object]:
    """Rewrite a block, or fill a gap."""
    return edited(call, editing.edit_block(seen_in(call, shape_id), block_id=block_id, **call.body))


@operation("POST", right=Right.DECIDE, body=BlockMoveSerializer, gives=EditedBlockSerializer)
def move_block(call: Call, shape_id: UUID, block_id: UUID) -> dict[str, object]:
    """Move a block to another place."""
    return edited(call, editing.move_block(seen_in(call, shape_id), block_id=block_id, **call.body))


@operation("POST", right=Right.DECIDE, body=BlockDecisionSerializer, gives=EditedBlockSerializer)
def remove_block(call: Call, shape_id: UUID, block_id: UUID) -> dict[str, object]:
    """Take a block out of a draft."""
    return edited(call, editing.set_block_removed(seen_in(call, shape_id), block_id=block_id, removed=True))


@operation("POST", right=Right.DECIDE, body=BlockDecisionSerializer, gives=EditedBlockSerializer)
def restore_block(call: Call, shape_id: UUID, block_id: UUID) -> dict[str, object]:
    """Put a removed block back."""
    return edited(call, editing.set_block_removed(seen_in(call, shape_id), block_id=block_id, removed=False))
