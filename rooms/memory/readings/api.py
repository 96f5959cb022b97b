from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from rest_framework import serializers

from loomworks.limits import LARGEST_NUMBER
from loomworks.record.access import Right
from loomworks.web.api.operations import Call, operation
from rooms.memory.readings import selectors
from rooms.memory.readings.decisions import entries, notes
from rooms.memory.readings.models import Entry, Suggestion
from rooms.memory.readings.vocabulary import Basis, Effect, EntryState, Kind, Outcome

A_DAY = "As 2024-03-05, or 2024-03 if only the month is known."


class RegisterEntrySerializer(serializers.Serializer):
    id = serializers.UUIDField()
    note_id = serializers.UUIDField(source="version.assertion_id")
    display_number = serializers.IntegerField(help_text="The note's.")
    version = serializers.IntegerField(source="version.number")
    kind = serializers.ChoiceField(Kind.choices)
    text = serializers.CharField()
    start = serializers.IntegerField(help_text="Where the text stands in the note, in code points.")
    end = serializers.IntegerField()
    said_on = serializers.CharField(source="day.iso", allow_null=True, help_text=A_DAY)
    subject = serializers.CharField(allow_blank=True)
    outcome = serializers.ChoiceField(Outcome.choices, allow_blank=True)
    reason = serializers.CharField(allow_blank=True)
    owner = serializers.SerializerMethodField()
    owner_id = serializers.UUIDField(source="owner_member_id", allow_null=True, help_text="If the owner is a member.")
    due_on = serializers.DateField(allow_null=True)
    state = serializers.ChoiceField(EntryState.choices)
    ended_by = serializers.UUIDField(
        source="ended_by_id", allow_null=True, help_text="The note that finished or superseded it."
    )
    carried_from = serializers.UUIDField(allow_null=True, help_text="Its first mention, if this is a later one.")
    basis = serializers.ChoiceField(Basis.choices)
    corrected = serializers.SerializerMethodField(help_text="Whether a person has changed any of it.")
    internal = serializers.BooleanField(source="version.assertion.is_internal")

    def get_owner(self, entry: Entry) -> str | None:
        return entry.owner or None

    def get_corrected(self, entry: Entry) -> bool:
        return entry.correction_id is not None


class RegisterFilterSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.choices, required=False)
    state = serializers.ChoiceField(EntryState.choices, required=False)
    overdue = serializers.BooleanField(required=False)
    owner = serializers.CharField(required=False, max_length=200, help_text="Part of a name.")
    owner_id = serializers.UUIDField(required=False, source="member")
    since = serializers.DateField(required=False, help_text="Said on or after this day.")
    until = serializers.DateField(required=False, help_text="Said on or before this day.")
    about = serializers.CharField(required=False, max_length=200, help_text="A subject, or an identifier.")
    repeats = serializers.BooleanField(required=False, help_text="Also list each later mention of an entry.")
    held = serializers.BooleanField(required=False, help_text="From held notes, in place of committed ones.")


class EntryChangesSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(Kind.choices, required=False)
    subject = serializers.CharField(required=False, allow_blank=True)
    outcome = serializers.ChoiceField(Outcome.choices, required=False)
    owner = serializers.CharField(required=False, allow_blank=True, help_text="A name. Empty for nobody.")
    owner_id = serializers.UUIDField(required=False, help_text="A member's person id, in place of a name.")
    due_on = serializers.DateField(required=False, allow_null=True)
    state = serializers.ChoiceField(EntryState.choices, required=False, help_text="`struck` says that it is not one.")
    ended_by = serializers.UUIDField(required=False, help_text="The note that finished or superseded it.")


class NewEntrySerializer(EntryChangesSerializer):
    kind = serializers.ChoiceField(Kind.choices)
    note_id = serializers.UUIDField(source="assertion_id")
    version = serializers.IntegerField(min_value=0, max_value=LARGEST_NUMBER, help_text="The version that you saw.")
    words = serializers.CharField(required=False, help_text="The part of the note that states it. By default, all.")


class EntrySuggestionSerializer(serializers.Serializer):
    id = serializers.UUIDField()
    effect = serializers.ChoiceField(Effect.choices)
    entry = RegisterEntrySerializer()
    note_id = serializers.UUIDField(source="later.assertion_id")
    display_number = serializers.IntegerField(source="later.display_number")
    text = serializers.CharField()
    said_on = serializers.CharField(source="later.said_on", allow_null=True)


class SaidOnSerializer(serializers.Serializer):
    said_on = serializers.CharField(allow_null=True, help_text=f"{A_DAY} Null goes back to the day that was read.")


class NoteDaySerializer(SaidOnSerializer):
    section = serializers.BooleanField(default=False, help_text="For every note under the same heading.")
    depth = serializers.IntegerField(
        required=False, min_value=1, max_value=100, help_text="How many of its headings name the section."
    )


class BoilerplateMarkSerializer(serializers.Serializer):
    boilerplate = serializers.BooleanField()


@operation("GET", right=Right.READ, query=RegisterFilterSerializer, gives=RegisterEntrySerializer, paged=True)
def list_register(call: Call) -> QuerySet[Entry]:
    """List the decisions, actions, risks or open questions in the committed notes, oldest first."""
    held: dict[str, Any] = {"note_states": ["held"]} if call.query.pop("held", False) else {}
    return selectors.entries(call.engagement, **call.query, **held)


@operation("POST", right=Right.DECIDE, body=NewEntrySerializer, gives=RegisterEntrySerializer, status=201)
def add_register_entry(call: Call) -> Entry:
    """Add an entry that the reader missed."""
    return entries.add_entry(engagement=call.engagement, actor=call.actor, **call.body)


@operation("GET", right=Right.READ, gives=RegisterEntrySerializer)
def get_register_entry(call: Call, entry_id: UUID) -> Entry:
    """Get one entry."""
    return selectors.get_entry(engagement=call.engagement, entry_id=entry_id)


@operation("POST", right=Right.ADD, body=EntryChangesSerializer, gives=RegisterEntrySerializer)
def correct_register_entry(call: Call, entry_id: UUID) -> Entry:
    """Correct, close, reopen, reassign or re-date an entry.

    Only what is given changes. It needs the right to decide, except that an owner may close or re-date their action.
    """
    return entries.correct_entry(engagement=call.engagement, actor=call.actor, entry_id=entry_id, **call.body)


@operation("GET", right=Right.READ, gives=EntrySuggestionSerializer, paged=True)
def list_register_suggestions(call: Call) -> QuerySet[Suggestion]:
    """List the later notes that seem to finish an action or reverse a decision."""
    return selectors.suggestions(call.engagement)


@operation("POST", right=Right.DECIDE, gives=RegisterEntrySerializer)
def accept_register_suggestion(call: Call, suggestion_id: UUID) -> Entry:
    """Close or supersede the entry, as suggested."""
    return entries.accept_suggestion(engagement=call.engagement, actor=call.actor, suggestion_id=suggestion_id)


@operation("POST", right=Right.DECIDE, gives=RegisterEntrySerializer)
def decline_register_suggestion(call: Call, suggestion_id: UUID) -> Entry:
    """Leave the entry as it is. The suggestion is not made again."""
    return entries.decline_suggestion(engagement=call.engagement, actor=call.actor, suggestion_id=suggestion_id)


@operation("POST", right=Right.ADD, body=NoteDaySerializer, status=204)
def set_note_day(call: Call, assertion_id: UUID) -> None:
    """Set the day on which a note, or its whole section, was said.

    It needs the right to decide, except for a held note of your own.
    """
    given = {"engagement": call.engagement, "actor": call.actor, "said_on": call.body["said_on"]}
    if call.body["section"] or "depth" in call.body:
        notes.set_section_day(**given, assertion_id=assertion_id, depth=call.body.get("depth"))
    else:
        notes.set_note_day(**given, assertion_id=assertion_id)


@operation("POST", right=Right.DECIDE, body=SaidOnSerializer, status=204)
def set_source_day(call: Call, source_id: UUID) -> None:
    """Set the day on which a file's notes were said."""
    notes.set_source_day(engagement=call.engagement, actor=call.actor, source_id=source_id, **call.body)


@operation("POST", right=Right.DECIDE, body=BoilerplateMarkSerializer, status=204)
def mark_boilerplate(call: Call, assertion_id: UUID) -> None:
    """Say whether a note is boilerplate."""
    marked = call.body["boilerplate"]
    notes.set_boilerplate(
        engagement=call.engagement, actor=call.actor, assertion_ids=[assertion_id], is_boilerplate=marked
    )
