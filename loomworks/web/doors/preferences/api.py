from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.engagements.models import Designation
from loomworks.record.access import Right
from loomworks.teams.preferences import actions, selectors
from loomworks.teams.preferences.filters import MAX_ACTIVE_DAYS, ProjectFilter
from loomworks.teams.preferences.models import SavedFilter
from loomworks.teams.preferences.registry import REPLY_LENGTHS, Value
from loomworks.web.api.operations import Call, operation


class PersonSettingsSerializer(serializers.Serializer):
    companion_name = serializers.CharField(required=False)
    reply_length = serializers.ChoiceField(REPLY_LENGTHS, required=False)
    time_zone = serializers.CharField(required=False)
    silence_seconds = serializers.IntegerField(required=False)


class ProjectTagsSerializer(serializers.Serializer):
    tags = serializers.ListField(child=serializers.CharField(), max_length=actions.MAX_TAGS)


class ProjectFilterSerializer(serializers.Serializer):
    text = serializers.CharField(required=False, allow_blank=True, max_length=200)
    tag = serializers.CharField(required=False, allow_blank=True, max_length=200)
    designation = serializers.ChoiceField(Designation.choices, required=False, allow_blank=True)
    needs_me = serializers.BooleanField(required=False)
    active_days = serializers.IntegerField(required=False, allow_null=True, min_value=1, max_value=MAX_ACTIVE_DAYS)
    archived = serializers.BooleanField(required=False)


class SavedFilterSerializer(ProjectFilterSerializer):
    id = serializers.UUIDField(read_only=True)
    name = serializers.CharField()


@operation("GET", gives=PersonSettingsSerializer)
def read_my_settings(call: Call) -> dict[str, Value]:
    """Read your settings."""
    return selectors.settings_of(person=call.person)


@operation("POST", body=PersonSettingsSerializer, gives=PersonSettingsSerializer)
def change_my_settings(call: Call) -> dict[str, Value]:
    """Change some of your settings: all of those given, or none."""
    actions.tune_settings(person=call.person, values=call.body)
    return selectors.settings_of(person=call.person)


@operation("GET", right=Right.READ, gives=ProjectTagsSerializer)
def read_my_tags(call: Call) -> dict[str, list[str]]:
    """Read your own tags on a project."""
    return {"tags": selectors.tags_of(person=call.person).get(call.engagement.id, [])}


@operation("POST", right=Right.READ, body=ProjectTagsSerializer, gives=ProjectTagsSerializer)
def replace_my_tags(call: Call) -> dict[str, list[str]]:
    """Replace your own tags on a project."""
    return {"tags": actions.set_tags(engagement=call.engagement, actor=call.actor, names=call.body["tags"])}


@operation("GET", gives=SavedFilterSerializer, paged=True)
def list_saved_filters(call: Call) -> QuerySet[SavedFilter]:
    """List your saved filters on the project list."""
    return selectors.saved_filters(person=call.person)


@operation("POST", body=SavedFilterSerializer, gives=SavedFilterSerializer, status=201)
def save_project_filter(call: Call) -> SavedFilter:
    """Save a filter, in place of any that has its name."""
    name = call.body.pop("name")
    return actions.save_filter(person=call.person, name=name, criteria=ProjectFilter(**call.body))


@operation("DELETE", status=204)
def delete_saved_filter(call: Call, filter_id: UUID) -> None:
    """Delete a saved filter."""
    actions.delete_filter(person=call.person, filter_id=filter_id)
