from typing import Any
from uuid import UUID

from rest_framework import serializers

from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory.models import Force, State
from rooms.memory.moments import position_at
from rooms.memory.readings.selectors import unread
from rooms.memory.search.selectors import MOST_RESULTS, Filters, Found, related_notes, search_everywhere, search_notes
from rooms.memory.selectors import current_version, get_assertion

AS_OF = "A date (in your time zone), an ISO 8601 time, or a position in the record."


class SearchWordsSerializer(serializers.Serializer):
    q = serializers.CharField(allow_blank=True, help_text="From 1 to 2,000 characters. It is text, never syntax.")
    limit = serializers.IntegerField(min_value=1, max_value=MOST_RESULTS, default=10)
    typing = serializers.BooleanField(default=False, help_text="Complete an unfinished last word.")


class SearchQuerySerializer(SearchWordsSerializer):
    author_id = serializers.UUIDField(required=False, help_text="The person who wrote the note, or answers for it.")
    source_id = serializers.UUIDField(required=False)
    force = serializers.ChoiceField(Force.choices, required=False)
    since = serializers.DateField(required=False, help_text="Saved on or after this day, in your time zone.")
    until = serializers.DateField(required=False, help_text="Saved on or before this day.")
    as_of = serializers.CharField(required=False, help_text=f"Search the notes that stood then. {AS_OF}")


class FoundNoteSerializer(serializers.Serializer):
    id = serializers.UUIDField(source="version.assertion_id")
    engagement_id = serializers.UUIDField(source="version.engagement_id")
    display_number = serializers.IntegerField(source="version.display_number")
    state = serializers.ChoiceField(State.choices, source="version.state")
    version = serializers.IntegerField(source="version.number")
    content = serializers.CharField(source="version.content")
    normative_force = serializers.ChoiceField(Force.choices, source="version.normative_force")
    author = serializers.CharField(source="version.author_name")
    author_id = serializers.UUIDField(source="version.author_person_id")
    committed_at = serializers.DateTimeField(source="version.status.committed_at")
    source_id = serializers.UUIDField(source="version.assertion.source_id", allow_null=True)
    source_name = serializers.CharField(source="version.assertion.source", allow_null=True)
    heading = serializers.ListField(source="version.assertion.heading", child=serializers.CharField())
    said_on = serializers.CharField(source="version.said_on", allow_null=True, help_text="`2024-03-05` or `2024-03`.")
    locator = serializers.CharField(source="version.assertion.locator", allow_blank=True)
    internal = serializers.BooleanField(source="version.assertion.is_internal")


class SearchHitSerializer(FoundNoteSerializer):
    relevant = serializers.BooleanField(help_text="Whether it is close enough to be cited in an answer.")
    highlights = serializers.ListField(
        source="spans",
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="The start and end of each matching word, in code points.",
    )


class SearchResultsSerializer(serializers.Serializer):
    results = SearchHitSerializer(many=True, source="hits")
    pending = serializers.IntegerField(help_text="Notes that wait to be embedded, dated or read for the registers.")
    keywords_only = serializers.BooleanField()
    notice = serializers.CharField(allow_blank=True, help_text="Why the results may be incomplete.")


class RelatedNotesSerializer(serializers.Serializer):
    results = FoundNoteSerializer(many=True)


@operation("GET", right=Right.READ, query=SearchQuerySerializer, gives=SearchResultsSerializer)
def search_project(call: Call) -> dict[str, Any]:
    """Search a project's committed notes, best first."""
    words, limit, typing, moment = (call.query.pop(name, None) for name in ("q", "limit", "typing", "as_of"))
    filters = Filters(**call.query, as_of=position_at(call.engagement, moment) if moment else None)
    found = search_notes(engagement=call.engagement, query=words, limit=limit, filters=filters, typing=typing)
    pending = max(found.pending, unread(call.engagement))
    return {"hits": found.hits, "pending": pending, "keywords_only": found.keywords_only, "notice": found.notice}


@operation("GET", query=SearchWordsSerializer, gives=SearchResultsSerializer)
def search_all_projects(call: Call) -> Found:
    """Search all of your projects and your own space."""
    return search_everywhere(
        person=call.person, query=call.query["q"], limit=call.query["limit"], typing=call.query["typing"]
    )


@operation("GET", right=Right.READ, gives=RelatedNotesSerializer)
def list_related_notes(call: Call, assertion_id: UUID) -> dict[str, Any]:
    """List the committed notes that are nearest in meaning to this one."""
    version = current_version(get_assertion(engagement=call.engagement, assertion_id=assertion_id))
    return {"results": [{"version": near} for near in related_notes(engagement=call.engagement, version=version)]}
