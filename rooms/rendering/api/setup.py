"""Render types, formats, specialists and the letterhead."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import FileResponse
from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.rendering import selectors
from rooms.rendering.api.serializers import LetterheadSerializer, RenderTypeChangeSerializer, RenderTypeSerializer
from rooms.rendering.decisions import declaring
from rooms.rendering.decisions import letterhead as letterheads
from rooms.rendering.downloads import logo_response
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Letterhead, RenderType
from rooms.rendering.specialists import SPECIALISTS


class NewRenderTypeSerializer(RenderTypeChangeSerializer):
    shape_type = serializers.CharField(help_text="Its key, such as `handbook`.")
    name = serializers.CharField()


class RenderFormatSerializer(serializers.Serializer):
    key = serializers.CharField()
    name = serializers.CharField()
    media_type = serializers.CharField()


class SpecialistSerializer(serializers.Serializer):
    key = serializers.CharField()
    description = serializers.CharField()


class TeamNameSerializer(serializers.Serializer):
    team_name = serializers.CharField(allow_blank=True)


class LogoSerializer(serializers.Serializer):
    file = serializers.FileField()


@operation("GET", gives=RenderFormatSerializer, paged=True)
def list_render_formats(call: Call) -> list[dict[str, str]]:
    """List the supported formats."""
    return [{"key": key, "name": each.label, "media_type": each.media_type} for key, each in FORMATS.items()]


@operation("GET", gives=SpecialistSerializer, paged=True)
def list_specialists(call: Call) -> list[dict[str, str]]:
    """List the specialists that a render type can be bound to."""
    return [{"key": key, "description": each.description} for key, each in SPECIALISTS.items()]


@operation("GET", right=Right.READ, gives=RenderTypeSerializer, paged=True)
def list_render_types(call: Call) -> QuerySet[RenderType]:
    """List the declared render types."""
    return selectors.render_types_of(call.engagement)


@operation("POST", right=Right.DECIDE, body=NewRenderTypeSerializer, gives=RenderTypeSerializer, status=201)
def declare_render_type(call: Call) -> RenderType:
    """Declare a render type, which binds a shape type to a specialist and its formats."""
    return declaring.declare_render_type(engagement=call.engagement, actor=call.actor, **call.body)


@operation("GET", right=Right.READ, gives=RenderTypeSerializer)
def read_render_type(call: Call, render_type_id: UUID) -> RenderType:
    """Read a render type."""
    return selectors.get_render_type(engagement=call.engagement, render_type_id=render_type_id)


@operation("POST", right=Right.DECIDE, body=RenderTypeChangeSerializer, gives=RenderTypeSerializer)
def change_render_type(call: Call, render_type_id: UUID) -> RenderType:
    """Change the terms given. A new specialist gets a new agent identity."""
    return declaring.change_render_type(
        engagement=call.engagement, actor=call.actor, render_type_id=render_type_id, **call.body
    )


@operation("GET", right=Right.READ, gives=LetterheadSerializer)
def read_letterhead(call: Call) -> Letterhead:
    """Read the team's name for the title block."""
    return selectors.letterhead_of(call.engagement)


@operation("POST", right=Right.MANAGE, body=TeamNameSerializer, gives=LetterheadSerializer)
def set_team_name(call: Call) -> Letterhead:
    """Set the team's name for the title block."""
    return letterheads.set_letterhead(engagement=call.engagement, actor=call.actor, **call.body)


@operation("GET", right=Right.READ)
def download_logo(call: Call) -> FileResponse:
    """Download the team's logo."""
    return logo_response(selectors.letterhead_of(call.engagement))


@operation("POST", right=Right.MANAGE, body=LogoSerializer, gives=LetterheadSerializer, multipart=True)
def upload_logo(call: Call) -> Letterhead:
    """Set the team's logo, from a PNG, JPEG, WebP or GIF."""
    return letterheads.set_letterhead(engagement=call.engagement, actor=call.actor, logo=call.body["file"])


@operation("DELETE", right=Right.MANAGE, status=204)
def remove_logo(call: Call) -> None:
    """Remove the team's logo."""
    letterheads.set_letterhead(engagement=call.engagement, actor=call.actor, remove_logo=True)
