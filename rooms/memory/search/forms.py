from typing import Any

from django import forms

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from rooms.memory.models import Force, Source

SOURCES_OFFERED = 200
# In an address, it keeps a filter apart from the parameters of the page that the search is on.
PREFIX = "filter"


class FilterForm(forms.Form):
    author_id = forms.UUIDField(label="Author", required=False, widget=forms.Select)
    source_id = forms.UUIDField(label="Source", required=False, widget=forms.Select)
    force = forms.ChoiceField(label="Force", required=False, choices=[("", "Any force"), *Force.choices])
    since = forms.DateField(label="Saved from", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="Saved until", required=False, widget=forms.DateInput({"type": "date"}))

    def __init__(self, data: Any, *, engagement: Engagement) -> None:
        super().__init__(data, prefix=PREFIX, auto_id="%s")
        people = Person.objects.filter(memberships__engagement=engagement).distinct().order_by("username")
        sources = Source.objects.filter(engagement=engagement).order_by("-created_at")[:SOURCES_OFFERED]
        self.fields["author_id"].widget.choices = [("", "Anyone"), *((each.id, each.name) for each in people)]
        self.fields["source_id"].widget.choices = [("", "Any source"), *sources.values_list("id", "name")]
