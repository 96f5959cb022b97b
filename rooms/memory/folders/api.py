from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.sync.reasons import Reason
from loomworks.web.api.operations import Call, operation
from rooms.memory.folders.actions import Compared, compare_folder, finish_sync, receive_files
from rooms.memory.folders.decisions import allow_again
from rooms.memory.folders.differences import Listed, Listing
from rooms.memory.folders.models import PATH_LIMIT, Folder, Presence, SyncedFile
from rooms.memory.folders.selectors import FolderStatus, files_of, folders_in, get_folder

MOST_FILES = 50_000
MOST_SENT_TOGETHER = 100


def _path() -> serializers.CharField:
    return serializers.CharField(max_length=PATH_LIMIT, trim_whitespace=False)


def _place() -> serializers.RegexField:
    return serializers.RegexField(r"^[0-9a-f]{16}$", help_text="A digest that stands for this copy of the folder.")


def _paths(source: str, help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), source=f"differences.{source}", help_text=help_text)


class ListedFileSerializer(serializers.Serializer):
    path = _path()
    sha256 = serializers.RegexField(r"^[0-9a-f]{64}$")
    size = serializers.IntegerField(min_value=0)


class LeftOutFileSerializer(serializers.Serializer):
    path = _path()
    kind = serializers.ChoiceField([reason.name.lower() for reason in Reason])


class FolderListingSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=90)
    named = serializers.BooleanField(default=False, help_text="The name alone says which folder this is.")
    place = _place()
    files = serializers.ListField(child=ListedFileSerializer(), max_length=MOST_FILES)
    left_out = serializers.ListField(
        child=LeftOutFileSerializer(), max_length=MOST_FILES, default=list, help_text="There, so not deleted."
    )
    allow_deletions = serializers.BooleanField(default=False)
    dry_run = serializers.BooleanField(default=False)


class RenamedFileSerializer(serializers.Serializer):
    old = serializers.CharField()
    new = serializers.CharField()


class FolderDifferencesSerializer(serializers.Serializer):
    folder_id = serializers.UUIDField(source="folder.id", allow_null=True)
    new = _paths("new", "To be sent.")
    changed = _paths("changed", "To be sent.")
    renamed = RenamedFileSerializer(many=True, source="renames")
    missing = _paths("missing", "Deleted, unless a new file turns out to be one of them.")
    withheld = _paths("withheld", "Missing, but too many to take as deleted without `allow_deletions`.")
    elsewhere = _paths("elsewhere", "Only other copies of the folder have had them.")
    erased = _paths("erased", "Not taken, because words were erased from them.")
    unchanged = serializers.IntegerField(source="differences.unchanged")


class FolderFilesSerializer(serializers.Serializer):
    place = _place()
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True), source="files", min_length=1, max_length=MOST_SENT_TOGETHER
    )
    path = serializers.ListField(child=_path(), source="paths", help_text="One for each file.")


class FileFaultSerializer(serializers.Serializer):
    path = serializers.CharField()
    error = serializers.CharField()


class FolderReceiptSerializer(serializers.Serializer):
    refused = FileFaultSerializer(many=True)


class FolderSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    file_count = serializers.IntegerField()
    synced_at = serializers.DateTimeField()
    synced_by = serializers.CharField(source="author_name")
    drop_id = serializers.UUIDField(allow_null=True, help_text="The latest.")
    left_out = LeftOutFileSerializer(many=True)
    withheld = serializers.IntegerField()


class SyncedFileSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    path = serializers.CharField(allow_blank=True)
    presence = serializers.ChoiceField(Presence.choices)
    is_blocked = serializers.BooleanField(help_text="Words were erased from it, so it is not synced.")
    upload_id = serializers.UUIDField()
    source_id = serializers.UUIDField(source="upload.source_id")
    error = serializers.CharField(source="upload.error", allow_blank=True)


class FolderStatusSerializer(serializers.Serializer):
    folder = FolderSerializer()
    is_busy = serializers.BooleanField()
    reading = serializers.IntegerField(help_text="Files that are still to be read.")
    unread = SyncedFileSerializer(many=True, help_text="Files that could not be read.")
    offered = serializers.IntegerField(help_text="Deleted files whose saved notes wait in the inbox.")
    summary = serializers.CharField(allow_blank=True, help_text="Of the latest drop.")


@operation("GET", right=Right.READ, gives=FolderSerializer, paged=True)
def list_folders(call: Call) -> QuerySet[Folder]:
    """List the folders that are synced to this project."""
    return folders_in(call.engagement)


@operation("POST", right=Right.ADD, body=FolderListingSerializer, gives=FolderDifferencesSerializer)
def compare_listing(call: Call) -> Compared:
    """Begin a sync: list a folder's files, and learn which to send."""
    dry_run, files = call.body.pop("dry_run"), [Listed(**file) for file in call.body.pop("files")]
    listing = Listing(files=files, **call.body)
    return compare_folder(engagement=call.engagement, actor=call.actor, listing=listing, dry_run=dry_run)


@operation(
    "POST", right=Right.ADD, body=FolderFilesSerializer, gives=FolderReceiptSerializer, status=202, multipart=True
)
def send_folder_files(call: Call, folder_id: UUID) -> dict[str, Any]:
    """Send some of a folder's files. All that one sync sends is one drop, and a repeat changes nothing."""
    return {"refused": receive_files(engagement=call.engagement, actor=call.actor, folder_id=folder_id, **call.body)}


@operation("POST", right=Right.ADD, gives=FolderStatusSerializer)
def finish_folder_sync(call: Call, folder_id: UUID) -> FolderStatus:
    """End a sync, so that its drop can be reviewed and its deletions followed."""
    return FolderStatus(finish_sync(engagement=call.engagement, actor=call.actor, folder_id=folder_id))


@operation("GET", right=Right.READ, gives=FolderStatusSerializer)
def read_folder(call: Call, folder_id: UUID) -> FolderStatus:
    """Read how far a sync has come, and what could not be read."""
    return FolderStatus(get_folder(engagement=call.engagement, folder_id=folder_id))


@operation("GET", right=Right.READ, gives=SyncedFileSerializer, paged=True)
def list_folder_files(call: Call, folder_id: UUID) -> QuerySet[SyncedFile]:
    """List a synced folder's files, the deleted ones included."""
    return files_of(get_folder(engagement=call.engagement, folder_id=folder_id))


@operation("POST", right=Right.MANAGE, gives=SyncedFileSerializer)
def allow_synced_file(call: Call, synced_file_id: UUID) -> SyncedFile:
    """Let a file from which words were erased be synced again."""
    return allow_again(engagement=call.engagement, actor=call.actor, file_id=synced_file_id)
