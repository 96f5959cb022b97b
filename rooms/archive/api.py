from uuid import UUID

from django.http import FileResponse
from rest_framework import serializers

from loomworks.engagements.models import Engagement
from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.archive.decisions.erasing import Erased, erase
from rooms.archive.decisions.importing import import_project
from rooms.archive.downloads import archive_download, notes_download
from rooms.archive.erasure.preview import MOST_LISTED, Preview, preview_erasure
from rooms.archive.erasure.survey import Choices, Target
from rooms.memory.selectors import get_assertion, get_source


class ErasureChoicesSerializer(serializers.Serializer):
    secrets = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Strings to remove from everywhere in the project."
    )
    keys = serializers.BooleanField(required=False, help_text="False leaves the notes' key-like strings elsewhere.")
    also = serializers.ListField(
        child=serializers.UUIDField(), required=False, help_text="Ids from the preview's `optional`, to tick."
    )
    keep = serializers.ListField(
        child=serializers.UUIDField(), required=False, help_text="Ids from the preview's `optional`, to untick."
    )


class EraseSerializer(ErasureChoicesSerializer):
    confirmation = serializers.CharField(
        help_text="`erase` and the note's #number, the source's name or the project's address."
    )
    reason = serializers.CharField()


class ErasureSerializer(serializers.Serializer):
    position = serializers.IntegerField(help_text="Of the event that marks the erasure.")
    at = serializers.DateTimeField()
    finished = serializers.BooleanField(help_text="False while a job looks for copies. The notes have gone already.")
    job_id = serializers.UUIDField(allow_null=True)


class ErasureItemSerializer(serializers.Serializer):
    place = serializers.CharField()
    words = serializers.CharField()


class ErasureOptionSerializer(ErasureItemSerializer):
    id = serializers.UUIDField()
    ticked = serializers.BooleanField(help_text="Whether it would go.")


class ErasurePreviewSerializer(serializers.Serializer):
    confirmation = serializers.CharField(help_text="The phrase to send.")
    notes = serializers.IntegerField()
    in_background = serializers.BooleanField(help_text="Whether a job would finish it.")
    keys = serializers.ListField(child=serializers.CharField(), help_text="The key-like strings in those notes.")
    key_count = serializers.IntegerField()
    goes = ErasureItemSerializer(many=True, help_text=f"Besides the notes. Each list has its first {MOST_LISTED}.")
    goes_count = serializers.IntegerField()
    optional = ErasureOptionSerializer(many=True)
    optional_count = serializers.IntegerField()
    stays = ErasureItemSerializer(many=True)


class ArchiveFileSerializer(serializers.Serializer):
    file = serializers.FileField()


class ImportedProjectSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    address = serializers.CharField()


@operation("GET", right=Right.MANAGE)
def export_archive(call: Call) -> FileResponse:
    """Download the whole project as one archive."""
    return archive_download(call.engagement)


@operation("GET", right=Right.READ)
def export_notes(call: Call, form: str) -> FileResponse:
    """Download the notes, as `md` or `csv`."""
    return notes_download(call.engagement, form)


@operation("POST", body=ArchiveFileSerializer, gives=ImportedProjectSerializer, status=201, multipart=True)
def import_archive(call: Call) -> Engagement:
    """Import a project's archive, and become its Operator."""
    return import_project(archive=call.body["file"], actor=call.actor)


@operation("POST", right=Right.MANAGE, body=ErasureChoicesSerializer, gives=ErasurePreviewSerializer)
def preview_assertion_erasure(call: Call, assertion_id: UUID) -> Preview:
    """List what erasing a note would remove and leave. It is a POST, so that no secret is in an address."""
    return _preview(call, get_assertion(engagement=call.engagement, assertion_id=assertion_id))


@operation("POST", right=Right.MANAGE, body=ErasureChoicesSerializer, gives=ErasurePreviewSerializer)
def preview_source_erasure(call: Call, source_id: UUID) -> Preview:
    """List what erasing a source would remove and leave."""
    return _preview(call, get_source(engagement=call.engagement, source_id=source_id))


@operation("POST", right=Right.MANAGE, body=ErasureChoicesSerializer, gives=ErasurePreviewSerializer)
def preview_engagement_erasure(call: Call) -> Preview:
    """List what erasing the whole project would remove and leave."""
    return _preview(call, call.engagement)


@operation("POST", right=Right.MANAGE, body=EraseSerializer, gives=ErasureSerializer)
def erase_assertion(call: Call, assertion_id: UUID) -> Erased:
    """Erase every version of a note, and its copies."""
    return _erase(call, get_assertion(engagement=call.engagement, assertion_id=assertion_id))


@operation("POST", right=Right.MANAGE, body=EraseSerializer, gives=ErasureSerializer)
def erase_source(call: Call, source_id: UUID) -> Erased:
    """Erase a source: its file, its notes and their copies."""
    return _erase(call, get_source(engagement=call.engagement, source_id=source_id))


@operation("POST", right=Right.MANAGE, body=EraseSerializer, gives=ErasureSerializer)
def erase_engagement(call: Call) -> Erased:
    """Erase the whole project."""
    return _erase(call, call.engagement)


def _preview(call: Call, target: Target) -> Preview:
    return preview_erasure(engagement=call.engagement, actor=call.actor, target=target, choices=Choices(**call.body))


def _erase(call: Call, target: Target) -> Erased:
    said = {name: call.body.pop(name) for name in ("confirmation", "reason")}
    return erase(engagement=call.engagement, actor=call.actor, target=target, choices=Choices(**call.body), **said)
