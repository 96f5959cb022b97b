from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.teams.briefs import decisions, selectors
from loomworks.teams.briefs.models import Finding, SeedVersion
from loomworks.web.api.operations import Call, operation


class SeedPartsSerializer(serializers.Serializer):
    purpose = serializers.CharField(required=False, allow_blank=True)
    audience = serializers.CharField(required=False, allow_blank=True)
    voice = serializers.CharField(required=False, allow_blank=True)
    constraints = serializers.CharField(required=False, allow_blank=True)
    success = serializers.CharField(required=False, allow_blank=True)


class SeedFindingSerializer(serializers.ModelSerializer):
    message = serializers.CharField()
    rationale = serializers.CharField(allow_null=True)

    class Meta:
        model = Finding
        fields = ("id", "part", "kind", "state", "message", "rationale")


class SeedSerializer(serializers.Serializer):
    version = serializers.IntegerField(help_text="0 until somebody writes a brief.")
    parts = SeedPartsSerializer()
    findings = SeedFindingSerializer(many=True)
    reviewed = serializers.BooleanField(source="is_reviewed")
    review_job_id = serializers.UUIDField(source="induction.job_id", allow_null=True)


class SeedVersionSerializer(serializers.Serializer):
    version = serializers.IntegerField(source="number")
    parts = SeedPartsSerializer()
    author = serializers.CharField()
    created_at = serializers.DateTimeField()


class SeedAmendmentSerializer(serializers.Serializer):
    version = serializers.IntegerField(min_value=0, max_value=10**9)
    parts = SeedPartsSerializer()


class SeedFinalisingSerializer(serializers.Serializer):
    version = serializers.IntegerField(min_value=0, max_value=10**9)
    waive_rest = serializers.BooleanField(default=False)


class SeedWaiverSerializer(serializers.Serializer):
    rationale = serializers.CharField(required=False, allow_blank=True)


@operation("GET", right=Right.READ, gives=SeedSerializer)
def read_seed(call: Call) -> selectors.Brief:
    """Read the brief, with what its review found."""
    return selectors.read_brief(engagement=call.engagement)


@operation("POST", right=Right.MANAGE, body=SeedAmendmentSerializer, gives=SeedSerializer)
def amend_seed(call: Call) -> selectors.Brief:
    """Add a version of the brief.

    Parts that are left out stay as they are. Changing a part addresses its finding.
    """
    return decisions.amend_brief(engagement=call.engagement, actor=call.actor, **call.body)


@operation("GET", right=Right.READ, gives=SeedVersionSerializer, paged=True)
def list_seed_versions(call: Call) -> QuerySet[SeedVersion]:
    """List every version of the brief, newest first."""
    return selectors.seed_versions(engagement=call.engagement)


@operation("POST", right=Right.MANAGE, body=SeedWaiverSerializer, gives=SeedFindingSerializer)
def waive_seed_finding(call: Call, finding_id: UUID) -> Finding:
    """Leave a part of the brief as it is, despite a finding."""
    return decisions.waive_finding(engagement=call.engagement, actor=call.actor, finding_id=finding_id, **call.body)


@operation("POST", right=Right.MANAGE, body=SeedFinalisingSerializer, gives=SeedSerializer)
def finalise_seed(call: Call) -> selectors.Brief:
    """Finalise the brief, which makes a candidate active.

    Refused with 409 while the review runs or a finding is open, unless `waive_rest` is true.
    """
    return decisions.finalise_brief(engagement=call.engagement, actor=call.actor, **call.body)
