from typing import Any

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.engagements.models import Designation, Engagement
from loomworks.record.access import Right
from loomworks.teams.briefs.decisions import start_project
from loomworks.teams.creation import create_engagement
from loomworks.teams.decisions import membership as decisions
from loomworks.teams.preferences.filters import ProjectFilter
from loomworks.teams.preferences.selectors import filter_projects
from loomworks.web.api.operations import Call, operation
from loomworks.web.doors.briefs.api import SeedPartsSerializer
from loomworks.web.doors.preferences.api import ProjectFilterSerializer


class EngagementSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    name = serializers.CharField()
    address = serializers.CharField(allow_blank=True)
    state = serializers.ChoiceField(Engagement.State.choices)
    is_personal = serializers.BooleanField()
    designation = serializers.ChoiceField(Designation.choices, help_text="Yours.")
    position = serializers.IntegerField()
    created_at = serializers.DateTimeField()
    last_event_at = serializers.DateTimeField()


class EngagementNameSerializer(serializers.Serializer):
    name = serializers.CharField()


class NewEngagementSerializer(EngagementNameSerializer):
    seed = SeedPartsSerializer(required=False)
    candidate = serializers.BooleanField(default=False, help_text="Stay a candidate until the brief is finalised.")


@operation("GET", query=ProjectFilterSerializer, gives=EngagementSerializer, paged=True)
def list_engagements(call: Call) -> QuerySet[Engagement]:
    """List your projects, most recently active first."""
    return filter_projects(person=call.person, criteria=ProjectFilter(**call.query))


@operation("POST", body=NewEngagementSerializer, gives=EngagementSerializer, status=201)
def start_engagement(call: Call) -> dict[str, Any]:
    """Start a project, with you as its Operator."""
    name, seed, candidate = call.body["name"], call.body.get("seed"), call.body["candidate"]
    if seed or candidate:
        engagement = start_project(name=name, actor=call.actor, parts=seed, candidate=candidate)
    else:
        engagement = create_engagement(name=name, actor=call.actor)
    return _described(engagement, Designation.OPERATOR)


@operation("GET", right=Right.READ, gives=EngagementSerializer)
def read_engagement(call: Call) -> dict[str, Any]:
    """Read a project's name and state, and your designation in it."""
    return _described(call.engagement, call.access.designation)


@operation("POST", right=Right.MANAGE, body=EngagementNameSerializer, gives=EngagementSerializer)
def rename_engagement(call: Call) -> dict[str, Any]:
    """Rename a project."""
    decisions.rename_engagement(engagement=call.engagement, actor=call.actor, name=call.body["name"])
    return _described(call.engagement, call.access.designation)


@operation("POST", right=Right.MANAGE, gives=EngagementSerializer)
def archive_engagement(call: Call) -> dict[str, Any]:
    """Archive a project, which can then be read but not changed."""
    decisions.archive_engagement(engagement=call.engagement, actor=call.actor)
    return _described(call.engagement, call.access.designation)


@operation("POST", right=Right.MANAGE, gives=EngagementSerializer)
def restore_engagement(call: Call) -> dict[str, Any]:
    """Restore an archived project."""
    decisions.restore_engagement(engagement=call.engagement, actor=call.actor)
    return _described(call.engagement, call.access.designation)


def _described(engagement: Engagement, designation: str) -> dict[str, Any]:
    derived = {"address": engagement.address, "is_personal": engagement.is_personal, "designation": designation}
    return vars(engagement) | derived
