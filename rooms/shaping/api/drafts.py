from typing import Any
from uuid import UUID

from django.db.models import Q, QuerySet
from rest_framework import serializers

from loomworks.errors import Conflict, Invalid
from loomworks.jobs.models import Job
from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.manifestation.api import version_field
from rooms.manifestation.models import FAILED
from rooms.shaping import actions
from rooms.shaping.composing.diffs import BlockChange
from rooms.shaping.decisions.editing import Seen, retitle_shape
from rooms.shaping.decisions.retiring import retire_shape
from rooms.shaping.models import STATUS_LABELS, Shape
from rooms.shaping.selectors import get_shape, live_citations, shapes_of, unreviewed_numbers
from rooms.shaping.selectors.content import changes_since
from rooms.shaping.selectors.internal import internal_notes_in
from rooms.shaping.selectors.removals import omissions_of


class ShapeSerializer(serializers.ModelSerializer):
    state = serializers.CharField(source="status", help_text=f"One of: {', '.join(STATUS_LABELS)}.")
    address = serializers.CharField()
    error = serializers.CharField(allow_blank=True)
    shape_type = serializers.CharField(source="shape_type.key")
    shaping_id = serializers.UUIDField()
    manifestation_id = serializers.UUIDField()
    follows_id = serializers.UUIDField(allow_null=True)
    job_id = serializers.UUIDField(allow_null=True)
    confirmed_by = serializers.CharField(source="confirmed_by.name", allow_null=True)

    class Meta:
        model = Shape
        fields = (
            *("id", "number", "address", "state", "error", "version", "title", "shape_type", "shaping_id"),
            *("shaping_version", "manifestation_id", "follows_id", "about", "since", "until"),
            *("method", "notice", "outside_reader"),
            *("note_count", "block_count", "gap_count", "internal_left_out", "job_id", "created_at"),
            *("confirmed_by", "confirmed_at", "retired_at"),
        )


class ShapeDetailSerializer(ShapeSerializer):
    internal_notes = serializers.SerializerMethodField(help_text="The numbers of the internal notes that it holds.")
    outdated_notes = serializers.SerializerMethodField(help_text="Those that confirming must name in `keep_notes`.")
    left_out = serializers.SerializerMethodField(help_text="What feedback has asked to leave out, and not put back.")

    class Meta:
        model = Shape
        fields = (*ShapeSerializer.Meta.fields, "internal_notes", "outdated_notes", "left_out")

    def get_internal_notes(self, shape: Shape) -> list[int]:
        return internal_notes_in(shape)

    def get_outdated_notes(self, shape: Shape) -> list[int]:
        return unreviewed_numbers(shape)

    def get_left_out(self, shape: Shape) -> list[str]:
        return omissions_of(shape)


class ShapeFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(list(STATUS_LABELS), required=False)
    manifestation_id = serializers.UUIDField(required=False, help_text="Those made from this snapshot.")
    assertion_id = serializers.UUIDField(required=False, help_text="Those that use this note.")


class NewShapeSerializer(serializers.Serializer):
    shape_type = serializers.CharField(required=False, max_length=64, help_text="A type's key. Or give shaping_id.")
    shaping_id = serializers.UUIDField(required=False)
    manifestation_id = serializers.UUIDField(required=False, help_text="By default, one of today's Memory.")
    derive = serializers.BooleanField(default=True, help_text="False uses the latest snapshot, even if it is behind.")
    about = serializers.CharField(required=False, allow_blank=True, help_text="Its subject, such as PEP 703.")
    period = serializers.CharField(required=False, allow_blank=True, help_text="In words, such as last quarter.")
    since = serializers.DateField(required=False, help_text="The first day of its period, by when things were said.")
    until = serializers.DateField(required=False, help_text="The last day of its period.")


class ShapeRevisionSerializer(serializers.Serializer):
    feedback = serializers.CharField(required=False, allow_blank=True)
    derive = serializers.BooleanField(default=False, help_text="Derive a snapshot first if Memory has moved.")


class ShapeTitleSerializer(serializers.Serializer):
    version = version_field()
    title = serializers.CharField()


class ShapeRetirementSerializer(serializers.Serializer):
    version = version_field()
    rationale = serializers.CharField(required=False, allow_blank=True)


class ShapeComparisonSerializer(serializers.Serializer):
    against = serializers.UUIDField(required=False, help_text="By default, the draft that this one follows.")


class ShapeChangeSerializer(serializers.Serializer):
    change = serializers.CharField(help_text="added, removed or changed.")
    section = serializers.CharField(allow_blank=True)
    kind = serializers.CharField()
    old = serializers.CharField(allow_blank=True)
    new = serializers.CharField(allow_blank=True)


def seen_in(call: Call, shape_id: UUID) -> Seen:
    """Takes `version` out of the body, which leaves the edit's own arguments."""
    return Seen(engagement=call.engagement, actor=call.actor, shape_id=shape_id, version=call.body.pop("version"))


@operation("GET", right=Right.READ, query=ShapeFilterSerializer, gives=ShapeSerializer, paged=True)
def list_shapes(call: Call) -> QuerySet[Shape]:
    """List drafts and specifications, newest first."""
    filters: dict[str, Any] = dict(call.query)
    shapes = shapes_of(call.engagement)
    if note := filters.pop("assertion_id", None):
        shapes = shapes.filter(id__in=live_citations().filter(assertion_id=note).values("shape_id"))
    if state := filters.pop("state", None):
        failed = Q(state=Shape.State.PRODUCING, job__state=Job.State.FAILED)
        shapes = shapes.filter(failed) if state == FAILED else shapes.filter(state=state).exclude(failed)
    return shapes.filter(**filters)


@operation("POST", right=Right.WORK, body=NewShapeSerializer, gives=ShapeSerializer, status=202)
def create_shape(call: Call) -> Shape:
    """Ask for a draft."""
    if ("shape_type" in call.body) == ("shaping_id" in call.body):
        raise Invalid("Give either shape_type or shaping_id.")
    return actions.request_shape(engagement=call.engagement, actor=call.actor, **call.body)


@operation("GET", right=Right.READ, gives=ShapeDetailSerializer)
def read_shape(call: Call, shape_id: UUID) -> Shape:
    """Read a draft's state and version."""
    return get_shape(engagement=call.engagement, shape_id=shape_id)


@operation("POST", right=Right.WORK, body=ShapeRevisionSerializer, gives=ShapeSerializer, status=202)
def revise_shape(call: Call, shape_id: UUID) -> Shape:
    """Ask for a new draft that takes feedback into account and carries this one's edits."""
    return actions.request_revision(engagement=call.engagement, actor=call.actor, shape_id=shape_id, **call.body)


@operation("POST", right=Right.DECIDE, body=ShapeTitleSerializer, gives=ShapeSerializer)
def retitle_a_shape(call: Call, shape_id: UUID) -> Shape:
    """Change a draft's title."""
    return retitle_shape(seen_in(call, shape_id), **call.body)


@operation("POST", right=Right.DECIDE, body=ShapeRetirementSerializer, gives=ShapeSerializer)
def retire_a_shape(call: Call, shape_id: UUID) -> Shape:
    """Decline a draft, or retire a specification."""
    return retire_shape(engagement=call.engagement, actor=call.actor, shape_id=shape_id, **call.body)


@operation("GET", right=Right.READ, query=ShapeComparisonSerializer, gives=ShapeChangeSerializer, paged=True)
def compare_shapes(call: Call, shape_id: UUID) -> list[BlockChange]:
    """List what differs from an earlier draft."""
    shape = get_shape(engagement=call.engagement, shape_id=shape_id)
    earlier_id = call.query.get("against") or shape.follows_id
    if earlier_id is None:
        raise Conflict("This draft follows no other. Name one with `against`.", code="nothing_to_compare")
    return changes_since(get_shape(engagement=call.engagement, shape_id=earlier_id), shape)
