from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from loomworks.limits import LARGEST_NUMBER
from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.manifestation import actions, selectors
from rooms.manifestation.actions import arranging
from rooms.manifestation.models import FAILED, Grouping, Manifestation
from rooms.manifestation.selectors.comparing import Differences, differences, earlier_than


def version_field() -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_NUMBER)


def place_field(*, required: bool = True) -> serializers.IntegerField:
    return serializers.IntegerField(
        min_value=0, max_value=LARGEST_NUMBER, required=required, help_text="Counted from 0."
    )


class ManifestationGroupSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    label = serializers.CharField()  # type: ignore[assignment]
    parents = serializers.ListField(child=serializers.CharField())
    rationale = serializers.CharField(allow_blank=True)
    assertion_ids = serializers.ListField(child=serializers.UUIDField())


class MovementSerializer(serializers.Serializer):
    added = serializers.IntegerField()
    revised = serializers.IntegerField()
    withdrawn = serializers.IntegerField()


class ManifestationSummarySerializer(serializers.ModelSerializer):
    state = serializers.CharField(
        source="status", help_text=f"One of: {', '.join([*Manifestation.State.values, FAILED])}."
    )
    address = serializers.CharField()
    error = serializers.CharField(allow_blank=True)
    previous_id = serializers.UUIDField(allow_null=True)
    job_id = serializers.UUIDField(allow_null=True)

    class Meta:
        model = Manifestation
        fields: tuple[str, ...] = (
            *("id", "number", "address", "state", "error", "version", "position", "previous_id", "method", "notice"),
            *("arranged", "grouping", "note_count", "group_count", "job_id", "created_at"),
        )


class ManifestationSerializer(ManifestationSummarySerializer):
    groups = serializers.SerializerMethodField()
    moved_since = serializers.SerializerMethodField()

    class Meta(ManifestationSummarySerializer.Meta):
        fields = (*ManifestationSummarySerializer.Meta.fields, "groups", "moved_since")

    @extend_schema_field(ManifestationGroupSerializer(many=True))
    def get_groups(self, manifestation: Manifestation) -> list[dict[str, Any]]:
        groups = list(selectors.groups_of(manifestation).values("id", "label", "parents", "rationale"))
        placed = selectors.assertion_ids_by_group(manifestation) if groups else {}
        return [{**group, "assertion_ids": placed.get(group["id"], [])} for group in groups]

    @extend_schema_field(MovementSerializer)
    def get_moved_since(self, manifestation: Manifestation) -> dict[str, int]:
        return vars(selectors.movement_since(manifestation))


class DerivationSerializer(serializers.Serializer):
    afresh = serializers.BooleanField(default=False, help_text="Ignore the previous arrangement.")
    grouping = serializers.ChoiceField(Grouping.choices, required=False, help_text="Organise afresh, with minutes so.")


class PreviewDerivationSerializer(serializers.Serializer):
    version = version_field()


class NewGroupSerializer(serializers.Serializer):
    label = serializers.CharField()  # type: ignore[assignment]


class GroupChangeSerializer(serializers.Serializer):
    label = serializers.CharField(required=False)  # type: ignore[assignment]
    place = place_field(required=False)


class NoteMoveInPreviewSerializer(serializers.Serializer):
    assertion_ids = serializers.ListField(child=serializers.UUIDField(), max_length=arranging.MOST_MOVED)
    place = place_field(required=False)


class ManifestationComparisonSerializer(serializers.Serializer):
    against = serializers.UUIDField(required=False, help_text="By default, the snapshot before this one.")


class ManifestationDifferenceSerializer(serializers.Serializer):
    change = serializers.CharField(
        help_text="added, removed, revised or moved (a note); renamed or reordered (groups)."
    )
    group = serializers.CharField(allow_blank=True)
    old_group = serializers.CharField(allow_blank=True)
    assertion_id = serializers.UUIDField(allow_null=True)
    display_number = serializers.IntegerField(allow_null=True)
    old = serializers.CharField(allow_blank=True)
    new = serializers.CharField(allow_blank=True)


def _read(call: Call, manifestation_id: UUID) -> Manifestation:
    return selectors.get_manifestation(engagement=call.engagement, manifestation_id=manifestation_id)


def _arguments(call: Call, preview_id: UUID) -> dict[str, Any]:
    return {"engagement": call.engagement, "actor": call.actor, "preview_id": preview_id, **call.body}


@operation("GET", right=Right.READ, gives=ManifestationSummarySerializer, paged=True)
def list_manifestations(call: Call) -> QuerySet[Manifestation]:
    """List snapshots, newest first."""
    return selectors.manifestations_of(call.engagement)


@operation("POST", right=Right.WORK, body=DerivationSerializer, gives=ManifestationSummarySerializer, status=202)
def derive_manifestation(call: Call) -> Manifestation:
    """Preview and derive a snapshot in one step."""
    return actions.request_manifestation(engagement=call.engagement, actor=call.actor, **call.body)


@operation("GET", right=Right.READ, gives=ManifestationSerializer)
def read_manifestation(call: Call, manifestation_id: UUID) -> Manifestation:
    """Read a snapshot or a preview, with its groups and how far Memory has moved since."""
    return _read(call, manifestation_id)


@operation(
    "GET",
    right=Right.READ,
    query=ManifestationComparisonSerializer,
    gives=ManifestationDifferenceSerializer,
    paged=True,
)
def compare_manifestations(call: Call, manifestation_id: UUID) -> Differences:
    """List what differs from an earlier snapshot."""
    manifestation = _read(call, manifestation_id)
    return differences(earlier_than(manifestation, call.query.get("against")), manifestation)


@operation("GET", right=Right.READ, gives=ManifestationSummarySerializer, paged=True)
def list_previews(call: Call) -> QuerySet[Manifestation]:
    """List the open previews."""
    return selectors.previews_of(call.engagement)


@operation("POST", right=Right.WORK, body=DerivationSerializer, gives=ManifestationSummarySerializer, status=202)
def create_preview(call: Call) -> Manifestation:
    """Start or refresh your preview. Nothing enters the record."""
    return actions.request_preview(engagement=call.engagement, actor=call.actor, **call.body)


@operation("POST", right=Right.WORK, body=PreviewDerivationSerializer, gives=ManifestationSerializer)
def derive_preview(call: Call, manifestation_id: UUID) -> Manifestation:
    """Save a preview as a snapshot, with the same id."""
    return actions.derive_preview(**_arguments(call, manifestation_id))


@operation("POST", right=Right.WORK, status=204)
def discard_preview(call: Call, manifestation_id: UUID) -> None:
    """Throw a preview away."""
    actions.discard_preview(**_arguments(call, manifestation_id))


@operation("POST", right=Right.WORK, body=NewGroupSerializer, gives=ManifestationSerializer, status=201)
def add_preview_group(call: Call, manifestation_id: UUID) -> Manifestation:
    """Add an empty group to the end of a preview."""
    arranging.add_group(**_arguments(call, manifestation_id))
    return _read(call, manifestation_id)


@operation("POST", right=Right.WORK, body=GroupChangeSerializer, gives=ManifestationSerializer)
def change_preview_group(call: Call, manifestation_id: UUID, group_id: UUID) -> Manifestation:
    """Rename or reorder a group of a preview."""
    arranging.change_group(**_arguments(call, manifestation_id), group_id=group_id)
    return _read(call, manifestation_id)


@operation("POST", right=Right.WORK, body=NoteMoveInPreviewSerializer, gives=ManifestationSerializer)
def move_notes_in_preview(call: Call, manifestation_id: UUID, group_id: UUID) -> Manifestation:
    """Move notes into this group, or within it."""
    arranging.move_notes(**_arguments(call, manifestation_id), group_id=group_id)
    return _read(call, manifestation_id)
