from datetime import UTC, datetime

from django.utils import timezone
from rest_framework import serializers

from delegation.home import visits
from delegation.home.models import Mark
from delegation.home.news import NOTES_COUNTED
from delegation.home.selectors import Overview, overview_for
from loomworks.web.api.operations import Call, operation
from rooms.memory.registers.api import MyActionSerializer, OwnerNameSerializer
from rooms.rendering.models import Render
from rooms.rendering.selectors import artifact_url

MOST_LISTED = 50
LONG_AGO = datetime(2000, 1, 1, tzinfo=UTC)


class HomeFilterSerializer(serializers.Serializer):
    since = serializers.DateTimeField(required=False, help_text="By default, when you were last on Home.")


class HomeLineSerializer(serializers.Serializer):
    item_kind = serializers.CharField(source="kind")
    title = serializers.CharField()
    count = serializers.IntegerField(help_text="Of the inbox's items that it stands for.")
    engagement_id = serializers.UUIDField(source="project.id", allow_null=True)
    url = serializers.CharField()


class HomeActionsSerializer(serializers.Serializer):
    current = serializers.IntegerField()
    overdue = serializers.IntegerField()
    due_soon = serializers.IntegerField(help_text="Today, or in the next 7 days.")
    earlier = serializers.CharField(allow_blank=True, help_text="How many from old minutes are open, up to `99+`.")
    first = MyActionSerializer(many=True, help_text="The soonest due.")


class HomeProjectSerializer(serializers.Serializer):
    engagement_id = serializers.UUIDField(source="project.id")
    notes = serializers.IntegerField(help_text="Saved by others.")
    is_capped = serializers.BooleanField(help_text=f"Only the first {NOTES_COUNTED:,} notes were counted.")
    new_decisions = serializers.IntegerField()
    earlier_decisions = serializers.IntegerField(help_text="Newly saved, but from old or undated minutes.")


class HomeDocumentSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    engagement_id = serializers.UUIDField()
    title = serializers.CharField()
    changed_notes = serializers.IntegerField()
    url = serializers.SerializerMethodField()

    def get_url(self, render: Render) -> str:
        return artifact_url(render)


class HomeSerializer(serializers.Serializer):
    inbox_count = serializers.IntegerField()
    waiting = HomeLineSerializer(many=True)
    actions = HomeActionsSerializer()
    names_in_doubt = OwnerNameSerializer(many=True)
    since = serializers.DateTimeField(source="news.since.at")
    is_reading = serializers.BooleanField(source="news.is_reading", help_text="More news will follow.")
    projects = HomeProjectSerializer(source="news.projects", many=True)
    decisions = MyActionSerializer(source="news.decisions", many=True)
    out_of_date = HomeDocumentSerializer(source="news.documents", many=True)
    mark = serializers.SerializerMethodField(help_text="Send it back to mark this news as seen.")

    def get_mark(self, overview: Overview) -> str:
        return visits.token_for(self.context["request"].auth.responsible, overview.news.until)


class HomeMarkSerializer(serializers.Serializer):
    mark = serializers.CharField(max_length=200_000)


@operation("GET", query=HomeFilterSerializer, gives=HomeSerializer)
def read_home(call: Call) -> Overview:
    """Read what needs you, and what others have changed since you were last here.

    Reading it does not count as a visit.
    """
    asked = call.query.get("since")
    since = Mark(min(max(asked, LONG_AGO), timezone.now())) if asked else visits.last_here(call.person)
    return overview_for(call.person, since=since, most=MOST_LISTED)


@operation("POST", body=HomeMarkSerializer, status=204)
def mark_home_seen(call: Call) -> None:
    """Mark as seen the news that came with this mark."""
    visits.mark_seen(person=call.person, token=call.body["mark"])
