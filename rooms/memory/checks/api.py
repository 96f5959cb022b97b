from typing import Any
from uuid import UUID

from rest_framework import serializers
from rest_framework.response import Response

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory.checks import actions
from rooms.memory.checks.models import TextCheck
from rooms.memory.checks.reports import LABELS, Report
from rooms.memory.checks.selectors import checks_of, get_check, report_of
from rooms.memory.checks.sentences import MOST_CHARACTERS, MOST_SENTENCES

STATES = f"One of: {', '.join(TextCheck.State.values)}."


class TextToCheckSerializer(serializers.Serializer):
    text = serializers.CharField(help_text=f"Up to {MOST_SENTENCES:,} sentences and {MOST_CHARACTERS:,} characters.")
    note_ids = serializers.ListField(
        child=serializers.UUIDField(),
        required=False,
        max_length=actions.MOST_NAMED_NOTES,
        help_text="Use only these saved notes as evidence.",
    )


class FileToCheckSerializer(serializers.Serializer):
    file = serializers.FileField(help_text=f"Any kind that can be uploaded, up to {actions.LARGEST_FILE // 2**20} MB.")


class CheckSourceSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="version.assertion_id")
    display_number = serializers.IntegerField(source="version.display_number")
    version = serializers.IntegerField(source="version.number")
    state = serializers.CharField(source="version.state")
    internal = serializers.BooleanField(source="version.assertion.is_internal")
    content = serializers.CharField(source="version.content")
    quotation = serializers.CharField(help_text="The words of the note that settle it.")
    supports = serializers.BooleanField(help_text="False where the note contradicts the sentence.")


class CheckWarningSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="One of: internal, corrected, disputed, unchecked.")
    detail = serializers.CharField()


class CheckedSentenceSerializer(serializers.Serializer):
    text = serializers.CharField()
    verdict = serializers.CharField(help_text=f"One of: {', '.join(LABELS)}.")
    checked = serializers.BooleanField(help_text="False where it could not be judged. A warning says why.")
    by_claude = serializers.BooleanField()
    sources = CheckSourceSerializer(many=True, help_text="Best first.")
    warnings = CheckWarningSerializer(many=True)


class CheckReportSerializer(serializers.Serializer):
    id = serializers.UUIDField(allow_null=True, help_text="Null for a text that was checked at once, and not stored.")
    state = serializers.CharField(help_text=STATES)
    total = serializers.IntegerField(help_text="Of sentences, with those still to be checked.")
    sentences = CheckedSentenceSerializer(many=True)
    error = serializers.CharField(allow_blank=True)
    remarks = serializers.ListField(child=serializers.CharField())


class StoredCheckSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField(allow_blank=True)
    state = serializers.CharField(help_text=STATES)
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()


@operation("POST", right=Right.READ, body=TextToCheckSerializer, gives=CheckReportSerializer, also=202)
def check_text(call: Call) -> Response:
    """Check each sentence of a text against the committed notes. Nothing is held or changed.

    Up to 20 sentences are answered at once. A longer text, or any while the model is on its way, gives 202 and an id.
    """
    report = actions.check_text(engagement=call.engagement, actor=call.actor, **call.body)
    return Response(CheckReportSerializer(report).data, status=202 if report.id else 200)


@operation(
    "POST", right=Right.READ, body=FileToCheckSerializer, gives=CheckReportSerializer, status=202, multipart=True
)
def check_file(call: Call) -> Report:
    """Check a file's sentences, in a job."""
    file = call.body["file"]
    data = file.read(actions.LARGEST_FILE + 1)
    return actions.check_file(engagement=call.engagement, actor=call.actor, name=file.name, data=data)


@operation("GET", right=Right.READ, gives=StoredCheckSerializer, paged=True)
def list_checks(call: Call) -> Any:
    """List your own stored checks, newest first. Each is kept for a day."""
    return checks_of(engagement=call.engagement, actor=call.actor)


@operation("GET", right=Right.READ, gives=CheckReportSerializer)
def read_check(call: Call, check_id: UUID) -> Report:
    """Read one of your own checks, with the sentences done so far."""
    return report_of(get_check(engagement=call.engagement, actor=call.actor, check_id=check_id))


@operation("POST", right=Right.READ, status=204)
def forget_check(call: Call, check_id: UUID) -> None:
    """Delete one of your own checks now, and stop it if it is under way."""
    actions.forget_check(engagement=call.engagement, actor=call.actor, check_id=check_id)
