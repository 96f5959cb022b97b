"""Forms check the shape of what a page sends. The actions check its meaning, so that every door says the same."""

from typing import Any
from uuid import UUID

from django import forms

from rooms.memory.actions import BATCH_LIMIT
from rooms.memory.models import Force


class ManyField(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[Any]:
        if len(value or []) > BATCH_LIMIT:
            raise forms.ValidationError(f"Choose at most {BATCH_LIMIT:,}.")
        try:
            return [self.parse(each) for each in value or []]
        except ValueError as error:
            raise forms.ValidationError("This page is out of date. Reload it.") from error

    def parse(self, value: str) -> Any:
        return UUID(value)


class SeenNotesField(ManyField):
    def parse(self, value: str) -> tuple[UUID, int]:
        note, version = value.split(":")
        return UUID(note), int(version)


class SeenForm(forms.Form):
    version = forms.IntegerField(min_value=0)


class NoteForm(forms.Form):
    content = forms.CharField(required=False)
    normative_force = forms.ChoiceField(choices=Force.choices, required=False)
    save = forms.BooleanField(required=False)


class NewNoteForm(NoteForm):
    said_on = forms.CharField(required=False)


class DaysForm(forms.Form):
    order = forms.ChoiceField(choices=[("said_on", "oldest"), ("-said_on", "newest")], required=False)
    since = forms.DateField(required=False, label="From")
    until = forms.DateField(required=False, label="To")


class RevisionForm(NoteForm, SeenForm):
    pass


class WithdrawalForm(SeenForm):
    rationale = forms.CharField(required=False)


class ReplaceForm(SeenForm):
    old = forms.UUIDField()
    old_version = forms.IntegerField(min_value=0)


class MoveForm(SeenForm):
    target_id = forms.UUIDField(label="Project")


class ReviewDateForm(forms.Form):
    review_by = forms.DateField(required=False)


class KeepForm(ReviewDateForm, SeenForm):
    pass


class InternalForm(forms.Form):
    internal = forms.BooleanField(required=False)


class VersionIdsForm(forms.Form):
    v = ManyField(label="Versions", required=False)


class ShownNotesForm(forms.Form):
    item = SeenNotesField(label="Notes", error_messages={"required": "None of those shown is still held."})


class SourceDecisionForm(forms.Form):
    position = forms.IntegerField(min_value=0)
