from uuid import UUID

from django.db.models import QuerySet
from django.http import FileResponse
from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from loomworks.web.pages import file_response
from rooms.memory.uploads.actions import Received, hold_again, paste_text, upload_file, upload_files
from rooms.memory.uploads.decisions import refile_upload
from rooms.memory.uploads.finding import FoundFile, find_files
from rooms.memory.uploads.models import Change, Filing, Grounds, Origin, Upload, UploadPassage
from rooms.memory.uploads.originals.excerpts import MOST_PLACES, ShownLine, excerpt
from rooms.memory.uploads.originals.pages import page_picture
from rooms.memory.uploads.selectors import get_drop, get_upload, open_original, passages_of, uploads_in, uploads_of


class UploadSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    source_id = serializers.UUIDField()
    version = serializers.IntegerField(source="number")
    source_name = serializers.CharField(source="source.name")
    drop_id = serializers.UUIDField(allow_null=True, help_text="Shared by the files that came together.")
    origin = serializers.ChoiceField(Origin.choices)
    filing = serializers.ChoiceField(Filing.choices, allow_blank=True, help_text="What it is to files of its name.")
    grounds = serializers.ChoiceField(Grounds.choices, allow_blank=True)
    compared_with_id = serializers.UUIDField(allow_null=True)
    reader_version = serializers.IntegerField()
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
    path = serializers.CharField(required=False, help_text="Its name with its folders, if not the file's own.")
    replaces = serializers.UUIDField(required=False, help_text="An earlier version that had another name.")
    shorter_facts = serializers.BooleanField(default=False)


class NewDropSerializer(serializers.Serializer):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), source="files", min_length=1)
    path = serializers.ListField(
        child=serializers.CharField(), source="paths", required=False, help_text="One for each file, or none."
    )
    shorter_facts = serializers.BooleanField(default=False)


class DropSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="drop.id")
    finished_at = serializers.DateTimeField(source="drop.finished_at", allow_null=True)
    uploads = UploadSerializer(many=True)
    refusals = serializers.ListField(child=serializers.CharField(), help_text="Files that were not taken, on sending.")


class FilingSerializer(serializers.Serializer):
    filing = serializers.ChoiceField([Filing.VERSION.value, Filing.SEPARATE.value])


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
    heading = serializers.ListField(source="version.heading", child=serializers.CharField())
    locator = serializers.CharField(source="version.assertion.locator", allow_blank=True)
    quoted = serializers.CharField(allow_blank=True, help_text="For a shorter fact, its evidence in the file.")


class UploadPassageFilterSerializer(serializers.Serializer):
    change = serializers.ChoiceField(Change.choices, required=False)


class ExcerptQuerySerializer(serializers.Serializer):
    place = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=10**6), min_length=1, max_length=MOST_PLACES
    )


class OriginalLineSerializer(serializers.Serializer):
    text = serializers.CharField(source="line.text", allow_blank=True)
    cells = serializers.ListField(source="line.cells", child=serializers.CharField(allow_blank=True))
    row = serializers.IntegerField(source="line.row", help_text="Of a table; otherwise 0.")
    page = serializers.IntegerField(source="line.page", help_text="Of a PDF; otherwise 0.")
    assertion_ids = serializers.ListField(source="note_ids", child=serializers.UUIDField())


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

    A file with an earlier one's name and most of its content is its newer version, and only what changed is held.
    A zip is done when all of its files are.
    """
    return upload_file(engagement=call.engagement, actor=call.actor, **call.body)


@operation("POST", right=Right.ADD, body=PastedTextSerializer, gives=UploadSerializer, status=202)
def create_upload_from_text(call: Call) -> Upload:
    """Send text to be read as a file."""
    return paste_text(engagement=call.engagement, actor=call.actor, **call.body)


@operation("POST", right=Right.ADD, body=NewDropSerializer, gives=DropSerializer, status=202, multipart=True)
def create_drop(call: Call) -> Received:
    """Upload several files together. Their sender gets one notification."""
    return upload_files(engagement=call.engagement, actor=call.actor, **call.body)


@operation("GET", right=Right.READ, gives=DropSerializer)
def read_drop(call: Call, drop_id: UUID) -> Received:
    """List the files that came together, with those of any zip among them."""
    drop = get_drop(engagement=call.engagement, drop_id=drop_id)
    return Received(drop, list(uploads_of(drop)), [])


@operation("POST", right=Right.DECIDE, body=FilingSerializer, gives=UploadSerializer, status=202)
def refile(call: Call, upload_id: UUID) -> Upload:
    """Say that a file is a newer version, or a separate file, where the other was assumed.

    Its held notes are taken back, any that were saved are undone, and it is read again.
    """
    filing = Filing(call.body["filing"])
    return refile_upload(engagement=call.engagement, actor=call.actor, upload_id=upload_id, filing=filing)


@operation("POST", right=Right.ADD, gives=UploadSerializer, status=202)
def hold_upload_again(call: Call, upload_id: UUID) -> Upload:
    """Hold a file's dismissed passages again, as its next version."""
    return hold_again(engagement=call.engagement, actor=call.actor, upload_id=upload_id)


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
    return file_response(open_original(upload), name=upload.base_name)


@operation("GET", right=Right.READ, query=ExcerptQuerySerializer, gives=OriginalLineSerializer, paged=True)
def list_original_lines(call: Call, upload_id: UUID) -> list[ShownLine]:
    """List the lines, rows or pages of the original that the passages at these places came from."""
    upload = get_upload(engagement=call.engagement, upload_id=upload_id)
    return [line for run in excerpt(upload, call.query["place"]) for line in run.lines]


@operation("GET", right=Right.READ)
def download_original_page(call: Call, upload_id: UUID, number: int) -> FileResponse:
    """Download one page of a PDF as a PNG picture."""
    picture = page_picture(get_upload(engagement=call.engagement, upload_id=upload_id), number)
    return file_response(picture, name=f"page-{number}.png", content_type="image/png")
