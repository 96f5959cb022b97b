from uuid import UUID

from django.db.models import QuerySet
from django.http import FileResponse
from rest_framework import serializers

from loomworks.record.access import Right, projects_of
from loomworks.web.api.operations import Call, operation
from rooms.memory.selectors import get_assertion
from rooms.rendering import actions, decisions, selectors
from rooms.rendering.api.serializers import (
    RenderSerializer,
    SpecificationSerializer,
    TracedPassageSerializer,
    formats_field,
    version_field,
)
from rooms.rendering.downloads import artifact_response
from rooms.rendering.models import Render, Specialist
from rooms.shaping.models import Block, Shape


class RenderFilterSerializer(serializers.Serializer):
    shape_id = serializers.UUIDField(required=False)
    state = serializers.ChoiceField(Render.State.choices, required=False, help_text="`producing` includes failed.")


class LibraryFilterSerializer(serializers.Serializer):
    q = serializers.CharField(default="", allow_blank=True, max_length=200)
    out_of_date = serializers.BooleanField(default=False)


class AdHocRenderSerializer(serializers.Serializer):
    shape_id = serializers.UUIDField()
    specialist = serializers.ChoiceField(Specialist.choices, required=False)
    formats = formats_field()


class RenderListSerializer(serializers.Serializer):
    results = RenderSerializer(many=True)


class RetireRenderSerializer(serializers.Serializer):
    rationale = serializers.CharField(allow_blank=True)
    version = version_field(required=False)


class SeenRenderSerializer(serializers.Serializer):
    version = version_field()


class DownloadSerializer(serializers.Serializer):
    internal = serializers.BooleanField(
        default=False, help_text="Needed for an outside reader's render that holds a note now internal."
    )


class TraceFilterSerializer(serializers.Serializer):
    changed = serializers.BooleanField(default=False, help_text="Only passages whose notes have since changed.")


@operation("GET", right=Right.READ, query=RenderFilterSerializer, gives=RenderSerializer, paged=True)
def list_renders(call: Call) -> QuerySet[Render]:
    """List a project's renders, newest first."""
    return _with_reasons(selectors.renders_of(call.engagement).filter(**call.query))


@operation("GET", query=LibraryFilterSerializer, gives=RenderSerializer, paged=True)
def list_library(call: Call) -> QuerySet[Render]:
    """List the produced renders of all your projects."""
    return selectors.library(projects_of(call.person), text=call.query["q"], out_of_date=call.query["out_of_date"])


@operation("GET", right=Right.READ, gives=RenderSerializer, paged=True)
def list_renders_using_note(call: Call, assertion_id: UUID) -> QuerySet[Render]:
    """List the renders that rest on any version of a note."""
    note = get_assertion(engagement=call.engagement, assertion_id=assertion_id)
    return _with_reasons(selectors.renders_using(note.id))


def _with_reasons(renders: QuerySet[Render]) -> QuerySet[Render]:
    return renders.select_related("retired_reason")


@operation("GET", right=Right.READ, gives=SpecificationSerializer, paged=True)
def list_render_candidates(call: Call) -> QuerySet[Shape]:
    """List the shapes that are confirmed and not yet rendered."""
    return selectors.candidates(call.engagement)


@operation("POST", right=Right.WORK, body=AdHocRenderSerializer, gives=RenderSerializer, status=202)
def create_ad_hoc_render(call: Call) -> Render:
    """Render a confirmed shape outside its declared types."""
    return actions.request_ad_hoc_render(engagement=call.engagement, actor=call.actor, **call.body)


@operation("POST", right=Right.WORK, gives=RenderListSerializer, status=202)
def render_shape(call: Call, shape_id: UUID) -> dict[str, list[Render]]:
    """Make sure that a confirmed shape has a render of each of its declared types."""
    return {"results": actions.request_renders(engagement=call.engagement, actor=call.actor, shape_id=shape_id)}


@operation("GET", right=Right.READ, gives=RenderSerializer)
def read_render(call: Call, render_id: UUID) -> Render:
    """Read a render."""
    return selectors.get_render(engagement=call.engagement, render_id=render_id)


@operation("GET", right=Right.READ, query=DownloadSerializer)
def download_render(call: Call, render_id: UUID, form: str) -> FileResponse:
    """Download a render as `md`, `html`, `pdf` or `docx`."""
    return artifact_response(selectors.get_render(engagement=call.engagement, render_id=render_id), form, **call.query)


@operation("GET", right=Right.READ, query=TraceFilterSerializer, gives=TracedPassageSerializer, paged=True)
def trace_render(call: Call, render_id: UUID) -> QuerySet[Block]:
    """List a render's passages, each with its notes and their author, confirmer and source."""
    render = selectors.get_render(engagement=call.engagement, render_id=render_id)
    return selectors.passages_of(render, changed_only=call.query["changed"])


@operation("POST", right=Right.DECIDE, body=RetireRenderSerializer, gives=RenderSerializer)
def retire_render(call: Call, render_id: UUID) -> Render:
    """Retire a render, with a reason."""
    return decisions.retire_render(engagement=call.engagement, actor=call.actor, render_id=render_id, **call.body)


@operation("POST", right=Right.DECIDE, body=SeenRenderSerializer, gives=RenderSerializer)
def mark_render_seen(call: Call, render_id: UUID) -> Render:
    """Clear a render's alert until another of its notes changes."""
    return decisions.mark_seen(engagement=call.engagement, actor=call.actor, render_id=render_id, **call.body)


@operation("POST", right=Right.WORK, gives=SpecificationSerializer, status=202)
def redraft_render(call: Call, render_id: UUID) -> Shape:
    """Draft the same document again from the notes as they stand now."""
    return actions.request_fresh_draft(engagement=call.engagement, actor=call.actor, render_id=render_id)
