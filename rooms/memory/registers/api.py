from django.db.models import QuerySet
from django.http import FileResponse
from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory.readings.api import A_DAY, RegisterEntrySerializer
from rooms.memory.readings.decisions.names import claim_name
from rooms.memory.readings.models import Entry
from rooms.memory.readings.vocabulary import EntryState, Kind
from rooms.memory.registers import selectors
from rooms.memory.registers.decisions import MOST_CLOSED, close_entries
from rooms.memory.registers.names import OwnerName, owner_names
from rooms.memory.registers.tables import register_file, timeline_file
from rooms.memory.timeline.selectors import MOST_NOTES, SUBJECT_LIMIT, Timeline, timeline_of


class RegisterListSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.choices)
    show = serializers.CharField(
        required=False,
        help_text="; ".join(f"{kind}: {', '.join(lists)}" for kind, lists in selectors.LISTS.items())
        + ". By default, the first.",
    )
    q = serializers.CharField(required=False, max_length=200, help_text="Words of the text, subject or owner.")
    owner = serializers.CharField(required=False, max_length=300, help_text="A whole name, `me` or `nobody`.")
    since = serializers.DateField(required=False, help_text="Said on or after this day.")
    until = serializers.DateField(required=False, help_text="Said on or before this day.")


class ClosedEntriesSerializer(serializers.Serializer):
    ids = serializers.ListField(child=serializers.UUIDField(), min_length=1, max_length=MOST_CLOSED)
    state = serializers.ChoiceField([EntryState.DONE, EntryState.DROPPED])


class ClosedCountSerializer(serializers.Serializer):
    count = serializers.IntegerField(help_text="Of those that were still open.")


class MyActionsFilterSerializer(serializers.Serializer):
    earlier = serializers.BooleanField(required=False, help_text="Those from old minutes, in place of current ones.")


class MyActionSerializer(RegisterEntrySerializer):
    engagement_id = serializers.UUIDField()


class OwnerNameSerializer(serializers.Serializer):
    engagement_id = serializers.UUIDField(source="engagement.id")
    name = serializers.CharField()
    open_actions = serializers.IntegerField()
    could_be = serializers.ListField(child=serializers.CharField(), help_text="Members. With several, it means nobody.")
    is_mine = serializers.BooleanField()
    is_in_doubt = serializers.BooleanField(help_text="It may be yours, and you have not said.")


class NameClaimSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=300)
    is_mine = serializers.BooleanField()


class TimelineSubjectSerializer(serializers.Serializer):
    about = serializers.CharField(max_length=SUBJECT_LIMIT, help_text="Such as `PEP 649` or `the roof`.")


class TimelineMomentSerializer(serializers.Serializer):
    said_on = serializers.CharField(source="day.iso", allow_null=True, help_text=A_DAY)
    text = serializers.CharField()
    note_id = serializers.UUIDField(source="version.assertion_id")
    display_number = serializers.IntegerField(source="version.display_number")
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    internal = serializers.BooleanField(source="version.assertion.is_internal")
    outcome = serializers.CharField(allow_blank=True, help_text="If it holds a decision on the subject.")
    routine = serializers.BooleanField(help_text="It says only that the subject came up again.")
    entries = RegisterEntrySerializer(many=True)


class TimelineSerializer(serializers.Serializer):
    subject = serializers.CharField()
    known_as = serializers.CharField(allow_blank=True, help_text="The identifier whose title it is, if any.")
    complete = serializers.BooleanField(help_text=f"False if only the last {MOST_NOTES:,} notes on it were read.")
    moments = TimelineMomentSerializer(many=True)


def _listed(call: Call) -> QuerySet[Entry]:
    return selectors.listed(call.engagement, person=call.actor.responsible, **call.query)


@operation("GET", right=Right.READ, query=RegisterListSerializer, gives=RegisterEntrySerializer, paged=True)
def search_register(call: Call) -> QuerySet[Entry]:
    """List one register as its page does: newest first, and narrowed by words."""
    return _listed(call).select_related(*selectors.WITH_ITS_NOTE)


@operation("GET", right=Right.READ, query=RegisterListSerializer)
def download_register(call: Call) -> FileResponse:
    """Download one register as CSV."""
    return register_file(call.engagement, call.query["kind"], _listed(call))


@operation("POST", right=Right.DECIDE, body=ClosedEntriesSerializer, gives=ClosedCountSerializer)
def close_register_entries(call: Call) -> dict[str, int]:
    """Close several actions, risks or questions, all or none."""
    return {"count": close_entries(engagement=call.engagement, actor=call.actor, **call.body)}


@operation("GET", query=MyActionsFilterSerializer, gives=MyActionSerializer, paged=True)
def list_my_actions(call: Call) -> QuerySet[Entry]:
    """List your open actions across projects, the soonest due first."""
    return selectors.my_actions(call.person, **call.query).select_related(*selectors.WITH_ITS_NOTE)


@operation("GET", right=Right.READ, gives=OwnerNameSerializer, paged=True)
def list_owner_names(call: Call) -> list[OwnerName]:
    """List the names that own open actions, and the members whom they mean."""
    return owner_names(call.engagement, call.actor.responsible)


@operation("POST", right=Right.ADD, body=NameClaimSerializer, status=204)
def claim_owner_name(call: Call) -> None:
    """Say that a name in this project's notes means you, or that it does not."""
    claim_name(engagement=call.engagement, actor=call.actor, **call.body)


@operation("GET", right=Right.READ, query=TimelineSubjectSerializer, gives=TimelineSerializer)
def read_timeline(call: Call) -> Timeline:
    """Read everything that the committed notes say about a subject, oldest first."""
    return timeline_of(engagement=call.engagement, subject=call.query["about"])


@operation("GET", right=Right.READ, query=TimelineSubjectSerializer)
def download_timeline(call: Call) -> FileResponse:
    """Download a subject's timeline as CSV."""
    return timeline_file(timeline_of(engagement=call.engagement, subject=call.query["about"]))
