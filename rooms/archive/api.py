from uuid import UUID

from django.http import FileResponse
from rest_framework import serializers

from loomworks.engagements.models import Engagement
from loomworks.record.access import Right
from loomworks.record.models import Event
from loomworks.web.api.operations import Call, operation
from rooms.archive.decisions.erasing import erase
from rooms.archive.decisions.importing import import_project
from rooms.archive.downloads import archive_download, notes_download
from rooms.memory.selectors import get_assertion, get_source


class EraseSerializer(serializers.Serializer):
    confirmation = serializers.CharField(
        help_text="`erase` and the note's #number, the source's name or the project's address."
    )
    reason = serializers.CharField()


class ErasureSerializer(serializers.Serializer):
    position = serializers.IntegerField(help_text="Of the event that marks the erasure.")
    at = serializers.DateTimeField()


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


@operation("POST", right=Right.MANAGE, body=EraseSerializer, gives=ErasureSerializer)
def erase_assertion(call: Call, assertion_id: UUID) -> Event:
    """Erase every version of a note, and its copies."""
    note = get_assertion(engagement=call.engagement, assertion_id=assertion_id)
    return erase(engagement=call.engagement, actor=call.actor, target=note, **call.body)


@operation("POST", right=Right.MANAGE, body=EraseSerializer, gives=ErasureSerializer)
def erase_source(call: Call, source_id: UUID) -> Event:
    """Erase a source: its file, its notes and their copies."""
    source = get_source(engagement=call.engagement, source_id=source_id)
    return erase(engagement=call.engagement, actor=call.actor, target=source, **call.body)


@operation("POST", right=Right.MANAGE, body=EraseSerializer, gives=ErasureSerializer)
def erase_engagement(call: Call) -> Event:
    """Erase the whole project."""
    return erase(engagement=call.engagement, actor=call.actor, target=call.engagement, **call.body)
