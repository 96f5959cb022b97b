from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from delegation.inbox import decisions
from delegation.inbox.actions import mark_read
from delegation.inbox.api.accountability import ActSerializer
from delegation.inbox.items import VERBS
from delegation.inbox.selectors import Inbox, failed_jobs, get_notification, notifications_of, recent_acts, running_jobs
from loomworks.limits import LARGEST_NUMBER
from loomworks.teams.notifications.models import Notification
from loomworks.web.api.operations import Call, operation
from loomworks.web.doors.jobs.api import JobSerializer

JOBS_ON_DASHBOARD = 50


class InboxFilterSerializer(serializers.Serializer):
    item_kind = serializers.ChoiceField(list(VERBS), required=False)
    engagement_id = serializers.UUIDField(required=False)


class InboxItemSerializer(serializers.Serializer):
    item_id = serializers.UUIDField(source="id")
    item_kind = serializers.ChoiceField(list(VERBS), source="kind")
    version = serializers.IntegerField()
    verbs = serializers.ListField(child=serializers.CharField())
    title = serializers.CharField()
    engagement_id = serializers.UUIDField(source="engagement.id")
    project = serializers.CharField(source="engagement.name")
    url = serializers.CharField(help_text="The page that shows it.")


class InboxAnswerSerializer(serializers.Serializer):
    item_kind = serializers.ChoiceField(list(VERBS))
    verb = serializers.CharField(max_length=40)
    version = serializers.IntegerField(min_value=0, max_value=LARGEST_NUMBER)
    rationale = serializers.CharField(required=False, allow_blank=True, allow_null=True)


class InboxOutcomeSerializer(serializers.Serializer):
    item_id = serializers.UUIDField()
    item_kind = serializers.ChoiceField(list(VERBS))
    verb = serializers.CharField()
    message = serializers.CharField()


class DashboardJobSerializer(JobSerializer):
    engagement_id = serializers.UUIDField()

    class Meta(JobSerializer.Meta):
        fields = (*JobSerializer.Meta.fields, "engagement_id")  # type: ignore[assignment]


class DashboardSerializer(serializers.Serializer):
    needs_you = serializers.DictField(child=serializers.IntegerField(), help_text="Inbox items, by kind.")
    running = DashboardJobSerializer(many=True)
    failed = DashboardJobSerializer(many=True)
    recent = ActSerializer(many=True)


class NotificationSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    engagement_id = serializers.UUIDField()
    kind = serializers.CharField(help_text="ready, failed, approval_needed or attention.")
    message = serializers.CharField()
    url = serializers.CharField(allow_blank=True)
    created_at = serializers.DateTimeField()
    read_at = serializers.DateTimeField(allow_null=True)


@operation("GET", query=InboxFilterSerializer, gives=InboxItemSerializer, paged=True)
def list_inbox(call: Call) -> Inbox:
    """List what waits for your decision, across your projects.

    The notes of files that came together are one item, of kind `drop`. Asking for `note` lists them one by one.
    """
    kind = call.query.get("item_kind", "")
    return Inbox(person=call.person, kind=kind, project=call.query.get("engagement_id"), unfolded=kind == "note")


@operation("POST", body=InboxAnswerSerializer, gives=InboxOutcomeSerializer)
def respond_to_inbox_item(call: Call, item_id: UUID) -> decisions.InboxResult:
    """Answer an item with one of its verbs. An item that has been answered, or has changed, gives 409."""
    call.body["rationale"] = call.body.get("rationale") or ""
    return decisions.respond(actor=call.actor, item_id=item_id, **call.body)


@operation("GET", gives=DashboardSerializer)
def read_dashboard(call: Call) -> dict[str, Any]:
    """Read what is running, what needs you and what happened lately, across your projects."""
    return {
        "needs_you": Inbox(person=call.person).counts,
        "running": running_jobs(person=call.person)[:JOBS_ON_DASHBOARD],
        "failed": failed_jobs(person=call.person)[:JOBS_ON_DASHBOARD],
        "recent": [recent.act for recent in recent_acts(person=call.person)],
    }


@operation("GET", gives=NotificationSerializer, paged=True)
def list_notifications(call: Call) -> QuerySet[Notification]:
    """List your notifications, newest first."""
    return notifications_of(person=call.person)


@operation("POST", status=204)
def mark_notification_read(call: Call, notification_id: UUID) -> None:
    """Mark one notification as read."""
    mark_read(
        person=call.person, notification_id=get_notification(person=call.person, notification_id=notification_id).id
    )


@operation("POST", status=204)
def mark_notifications_read(call: Call) -> None:
    """Mark all of your notifications as read."""
    mark_read(person=call.person)
