"""Forms check the shape of what a page sends. The decisions check its meaning."""

from typing import Any

from django import forms

from loomworks.web.pages import valid_data
from rooms.memory.readings.vocabulary import EntryState, Kind, Outcome
from rooms.memory.room.forms import ManyField


class FilterForm(forms.Form):
    show = forms.CharField(required=False)
    q = forms.CharField(required=False, max_length=200, label="Search")
    owner = forms.CharField(required=False, max_length=300)
    since = forms.DateField(required=False, label="From")
    until = forms.DateField(required=False, label="To")


class SubjectForm(forms.Form):
    about = forms.CharField(required=False, label="The subject")


class ChangesForm(forms.Form):
    kind = forms.ChoiceField(choices=Kind.choices, required=False)
    subject = forms.CharField(required=False)
    outcome = forms.ChoiceField(choices=Outcome.choices, required=False)
    owner = forms.CharField(required=False)
    owner_id = forms.UUIDField(required=False, label="Owner")
    due_on = forms.DateField(required=False, label="Due")
    state = forms.ChoiceField(choices=EntryState.choices, required=False)
    ended_by = forms.IntegerField(required=False, min_value=1, max_value=10**9, label="The later note’s number")

    def sent(self) -> dict[str, Any]:
        """A field that was not sent stays as it is."""
        return {name: value for name, value in valid_data(self).items() if name in self.data}


class ClosingForm(forms.Form):
    ids = ManyField(label="Entries")
    state = forms.ChoiceField(choices=[(each.value, each.label) for each in (EntryState.DONE, EntryState.DROPPED)])


class NewEntryForm(forms.Form):
    kind = forms.ChoiceField(choices=Kind.choices)
    version = forms.IntegerField(min_value=0)
    words = forms.CharField(required=False)


class DayForm(forms.Form):
    said_on = forms.CharField(required=False)
    scope = forms.ChoiceField(choices=[(each, each) for each in ("note", "section", "file")], required=False)


class NameForm(forms.Form):
    name = forms.CharField()
    is_mine = forms.BooleanField(required=False)
