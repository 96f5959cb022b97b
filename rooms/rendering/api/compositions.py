from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.rendering import decisions, selectors
from rooms.rendering.api.serializers import CompositionSerializer
from rooms.rendering.models import Composition


class CompositionFilterSerializer(serializers.Serializer):
    state = serializers.ChoiceField(Composition.State.choices, required=False)


class CompositionAnswerSerializer(serializers.Serializer):
    rationale = serializers.CharField(required=False, allow_blank=True)


@operation("GET", right=Right.READ, query=CompositionFilterSerializer, gives=CompositionSerializer, paged=True)
def list_compositions(call: Call) -> QuerySet[Composition]:
    """List the reviews of a project's renders."""
    return selectors.compositions().filter(engagement=call.engagement, **call.query)


@operation("GET", right=Right.READ, gives=CompositionSerializer)
def read_composition(call: Call, composition_id: UUID) -> Composition:
    """Read a review and its findings."""
    return selectors.get_composition(engagement=call.engagement, composition_id=composition_id)


@operation("POST", right=Right.DECIDE, body=CompositionAnswerSerializer, gives=CompositionSerializer)
def accept_composition(call: Call, composition_id: UUID) -> Composition:
    """Accept a render in spite of its review's findings."""
    return decisions.accept_composition(
        engagement=call.engagement, actor=call.actor, composition_id=composition_id, **call.body
    )


@operation("POST", right=Right.DECIDE, body=CompositionAnswerSerializer, gives=CompositionSerializer)
def revise_composition(call: Call, composition_id: UUID) -> Composition:
    """Retire a reviewed render and ask for a revised draft. The rationale is the feedback."""
    return decisions.revise_composition(
        engagement=call.engagement, actor=call.actor, composition_id=composition_id, **call.body
    )
