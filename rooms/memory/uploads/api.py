from uuid import UUID

from django.db.models import QuerySet
from django.http import FileResponse
from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from loomworks.web.pages import file_response
from rooms.memory.uploads.actions import paste_text, upload_file
from rooms.memory.uploads.finding import FoundFile, find_files
from rooms.memory.uploads.models import Change, Upload, UploadPassage
from rooms.memory.uploads.selectors import get_upload, open_original, passages_of, uploads_in


class UploadSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    source_id = serializers.UUIDField()
    version = serializers.IntegerField(source="number")
    size = serializers.IntegerField()
    format = serializers.CharField(allow_blank=True)
    state = serializers.ChoiceField(Upload.State.choices)
    error = serializers.CharField(allow_blank=True)
    warnings = serializers.ListField(child=serializers.CharField())
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Passages, by change.")
    held = serializers.IntegerField(help_text="How many notes it added or revised.")
    job_id = serializers.UUIDField(allow_null=True, help_text="The job reports progress, and can be retried.")
    uploaded_by = serializers.CharField(source="author_name")
    created_at = serializers.DateTimeField()


class NewUploadSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)
    replaces = serializers.UUIDField(required=False, help_text="An earlier version that had another name.")
    shorter_facts = serializers.BooleanField(default=False)


class PastedTextSerializer(serializers.Serializer):
    text = serializers.CharField(trim_whitespace=False)
    name = serializers.CharField(required=False, allow_blank=True, max_length=255)
    shorter_facts = serializers.BooleanField(default=False)


class UploadPassageSerializer(serializers.Serializer):
    place = serializers.IntegerField()
    change = serializers.ChoiceField(Change.choices)
    assertion_id = serializers.UUIDField(source="version.assertion_id")
    display_number = serializers.IntegerField(source="version.display_number")
    version = serializers.IntegerField(source="version.number")
    state = serializers.CharField(source="version.state")
    content = serializers.CharField(source="version.content")
    heading = serializers.ListField(source="version.assertion.heading", child=serializers.CharField())
    locator = serializers.CharField(source="version.assertion.locator", allow_blank=True)
    quoted = serializers.CharField(allow_blank=True, help_text="For a shorter fact, its evidence in the file.")


class UploadPassageFilterSerializer(serializers.Serializer):
    change = serializers.ChoiceField(Change.choices, required=False)


class FileQuerySerializer(serializers.Serializer):
    q = serializers.CharField(max_length=500)


class FoundFileSerializer(serializers.Serializer):
    upload = UploadSerializer()
    passage = serializers.CharField(allow_blank=True)


@operation("GET", right=Right.READ, query=FileQuerySerializer, gives=FoundFileSerializer, paged=True)
def search_uploads(call: Call) -> list[FoundFile]:
    """Find files by name and content, best first."""
    return find_files(engagement=call.engagement, query=call.query["q"], limit=50)


@operation("GET", right=Right.READ, gives=UploadSerializer, paged=True)
def list_uploads(call: Call) -> QuerySet[Upload]:
    """List uploaded files, newest first."""
    return uploads_in(call.engagement)


@operation("POST", right=Right.ADD, body=NewUploadSerializer, gives=UploadSerializer, status=202, multipart=True)
def create_upload(call: Call) -> Upload:
    """Upload a file, which a job turns into held notes.

    A file with an earlier one's name is its newer version, and only what changed is held.
    """
    return upload_file(engagement=call.engagement, actor=call.actor, **call.body)


@operation("POST", right=Right.ADD, body=PastedTextSerializer, gives=UploadSerializer, status=202)
def create_upload_from_text(call: Call) -> Upload:
    """Send text to be read as a file."""
    return paste_text(engagement=call.engagement, actor=call.actor, **call.body)


@operation("GET", right=Right.READ, gives=UploadSerializer)
def read_upload(call: Call, upload_id: UUID) -> Upload:
    """Read an upload's state, and the cause if it failed."""
    return get_upload(engagement=call.engagement, upload_id=upload_id)


@operation("GET", right=Right.READ, query=UploadPassageFilterSerializer, gives=UploadPassageSerializer, paged=True)
def list_upload_passages(call: Call, upload_id: UUID) -> QuerySet[UploadPassage]:
    """List a file's passages, each with its note and how it differs from the earlier version."""
    return passages_of(get_upload(engagement=call.engagement, upload_id=upload_id)).filter(**call.query)


@operation("GET", right=Right.READ)
def download_original(call: Call, upload_id: UUID) -> FileResponse:
    """Download the file as it was uploaded."""
    upload = get_upload(engagement=call.engagement, upload_id=upload_id)
    return file_response(open_original(upload), name=upload.name)
