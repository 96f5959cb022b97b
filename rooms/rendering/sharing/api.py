from uuid import UUID

from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.rendering.models import Share
from rooms.rendering.sharing import decisions
from rooms.rendering.sharing.selectors import live_shares
from rooms.rendering.sharing.views import share_url


class ShareSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    render_id = serializers.UUIDField()
    shared_by = serializers.CharField(source="shared_by.name")
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField()
    revoked_at = serializers.DateTimeField(allow_null=True)


class MadeShareSerializer(ShareSerializer):
    url = serializers.CharField(help_text="Shown only in this reply.")


class NewShareSerializer(serializers.Serializer):
    days = serializers.IntegerField(min_value=1, max_value=decisions.MOST_DAYS, default=decisions.USUAL_DAYS)


@operation("POST", right=Right.DECIDE, body=NewShareSerializer, gives=MadeShareSerializer, status=201)
def share_render(call: Call, render_id: UUID) -> Share:
    """Make a link to a render's reader's copy, for somebody with no account."""
    share, token = decisions.share_render(
        engagement=call.engagement, actor=call.actor, render_id=render_id, **call.body
    )
    vars(share)["url"] = share_url(call.request, token)
    return share


@operation("GET", right=Right.READ, gives=ShareSerializer, paged=True)
def list_shares(call: Call) -> list[Share]:
    """List the links that still open: all of them for an Operator, and otherwise your own."""
    return live_shares(call.access)


@operation("POST", right=Right.READ, gives=ShareSerializer)
def revoke_share(call: Call, share_id: UUID) -> Share:
    """Close a link of your own, or as an Operator anybody's."""
    return decisions.revoke_share(engagement=call.engagement, actor=call.actor, share_id=share_id)
