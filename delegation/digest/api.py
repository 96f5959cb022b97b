from typing import Any

from rest_framework import serializers

from delegation.digest import actions, selectors
from delegation.digest.addresses import feed_url, site_of
from delegation.digest.contents import Digest, write_digest
from delegation.digest.models import HOURS, WEEKDAYS, Frequency, Subscription
from loomworks.web.api.operations import Call, operation


class DigestChoiceSerializer(serializers.Serializer):
    frequency = serializers.ChoiceField(Frequency.choices, required=False)
    hour = serializers.ChoiceField(HOURS, required=False, help_text="In your time zone.")
    weekday = serializers.ChoiceField(WEEKDAYS, required=False, help_text="For a weekly one.")
    due_at = serializers.DateTimeField(read_only=True, allow_null=True)


class DigestPreviewSerializer(serializers.Serializer):
    subject = serializers.CharField()
    text = serializers.CharField()
    html = serializers.CharField()
    is_empty = serializers.BooleanField(help_text="It would not be sent.")


class DigestSampleSerializer(serializers.Serializer):
    queued = serializers.BooleanField(help_text="False if there is nothing to say.")


class CalendarFeedSerializer(serializers.Serializer):
    created_at = serializers.DateTimeField(allow_null=True, help_text="Null if it is switched off.")


class CalendarAddressSerializer(serializers.Serializer):
    url = serializers.CharField(help_text="Shown only this once.")


@operation("GET", gives=DigestChoiceSerializer)
def read_my_digest(call: Call) -> Subscription:
    """Read when your digest is sent."""
    return selectors.subscription_of(call.person)


@operation("PATCH", body=DigestChoiceSerializer, gives=DigestChoiceSerializer)
def choose_my_digest(call: Call) -> Subscription:
    """Choose when your digest is sent."""
    return actions.choose_digest(person=call.person, site=site_of(call.request), **call.body)


@operation("GET", gives=DigestPreviewSerializer)
def preview_my_digest(call: Call) -> Digest:
    """Read what your next digest would say now."""
    subscription = selectors.subscription_of(call.person)
    subscription.site = site_of(call.request)
    return write_digest(subscription)


@operation("POST", gives=DigestSampleSerializer)
def send_my_digest(call: Call) -> dict[str, bool]:
    """Send yourself a digest now. The next regular one is unchanged."""
    return {"queued": actions.send_sample(person=call.person, site=site_of(call.request))}


@operation("GET", gives=CalendarFeedSerializer)
def read_my_calendar(call: Call) -> dict[str, Any]:
    """Read whether your calendar feed is on."""
    feed = selectors.feed_of(call.person)
    return {"created_at": feed.created_at if feed else None}


@operation("POST", gives=CalendarAddressSerializer, status=201)
def renew_my_calendar(call: Call) -> dict[str, str]:
    """Make a new address for your calendar feed, and end the old one. It takes a token that can decide."""
    return {"url": feed_url(call.request, actions.renew_feed(actor=call.actor))}


@operation("DELETE", status=204)
def end_my_calendar(call: Call) -> None:
    """Switch your calendar feed off."""
    actions.end_feed(person=call.person)
