import re
from typing import Any

from django import forms

from loomworks.language.dates import long_date
from rooms.memory.models import Force
from rooms.shaping.composing.declared import FORMS, TAKES
from rooms.shaping.decisions.declaring import LONGEST_SECTION, MOST_SECTIONS
from rooms.shaping.decisions.editing import ADDABLE_KINDS
from rooms.shaping.models import ABOUT_LIMIT, Shaping

SELECTION = ("words", "without", "sources", "forces")


class PhrasesField(forms.CharField):
    """A list, typed with commas."""

    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, **options)

    def prepare_value(self, value: Any) -> Any:
        return ", ".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [phrase.strip() for phrase in super().clean(value).split(",") if phrase.strip()]


class NumbersField(forms.CharField):
    def clean(self, value: Any) -> list[int]:
        text = super().clean(value)
        numbers = re.findall(r"[^\s,#]+", text)
        if not all(re.fullmatch(r"[0-9]{1,9}", number) for number in numbers):
            raise forms.ValidationError("Give note numbers, such as #12, #14.")
        return [int(number) for number in numbers]


class DraftForm(forms.Form):
    shaping = forms.UUIDField()
    about = forms.CharField(required=False)
    period = forms.CharField(required=False)
    manifestation = forms.UUIDField(required=False)


class PrefillForm(forms.Form):
    """What a search, a timeline or a register passes to the form for a new draft."""

    type = forms.CharField(required=False)
    about = forms.CharField(required=False)
    period = forms.CharField(required=False)
    since = forms.DateField(required=False)
    until = forms.DateField(required=False)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        since, until = (data.get(name) and long_date(data[name]) for name in ("since", "until"))
        days = f"{since} to {until}" if since and until else f"since {since}" if since else until and f"until {until}"
        return data | {"about": data.get("about", "")[:ABOUT_LIMIT], "period": data.get("period") or days or ""}


class SeenForm(forms.Form):
    version = forms.IntegerField(min_value=1)


class BlockForm(forms.Form):
    text = forms.CharField(required=False)
    notes = NumbersField(required=False)
    kind = forms.ChoiceField(choices=[(kind.value, kind.label.capitalize()) for kind in ADDABLE_KINDS], required=False)


class PlaceForm(forms.Form):
    place = forms.IntegerField(min_value=0)


class RecipeForm(forms.Form):
    version = forms.IntegerField(min_value=1, required=False, widget=forms.HiddenInput)
    name = forms.CharField(max_length=100)
    outside_reader = forms.BooleanField(required=False, label="For an outside reader: leave internal notes out")
    words = PhrasesField(label="Only notes about", help_text="Words or phrases, with commas between. Empty takes all.")
    without = PhrasesField(label="Leave out notes about")
    sources = PhrasesField(label="Only these sources", help_text="Any part of a source’s name.")
    forces = forms.MultipleChoiceField(
        choices=Force.choices, required=False, label="Only these forces", widget=forms.CheckboxSelectMultiple
    )

    def selection(self) -> list[forms.BoundField]:
        return [self[name] for name in SELECTION]

    def clean(self) -> dict[str, Any]:
        return self.cleaned_data | {"selection": {name: self.cleaned_data.get(name) for name in SELECTION}}


class ShapeTypeForm(RecipeForm):
    description = forms.CharField(max_length=300, required=False, label="What it is")
    reader = forms.CharField(max_length=200, required=False, label="Who reads it")


class ShapingForm(RecipeForm):
    title = forms.CharField(max_length=200, required=False, help_text="By default, the project’s name and this one’s.")
    length = forms.ChoiceField(choices=Shaping.Length.choices, initial=Shaping.Length.USUAL)
    instructions = forms.CharField(
        required=False,
        label="Guidance for the writer",
        help_text="Style and emphasis, used when a model writes the draft.",
        widget=forms.Textarea({"rows": 3}),
    )


class SectionForm(forms.Form):
    title = forms.CharField(max_length=200, required=False)
    takes = forms.ChoiceField(choices=[(key, label) for key, (label, _) in TAKES.items()], required=False)
    words = PhrasesField()
    form = forms.ChoiceField(
        choices=[(key, label) for key, (label, _) in FORMS.items()], required=False, label="Set as"
    )
    limit = forms.IntegerField(min_value=1, max_value=LONGEST_SECTION, required=False, label="At most")


SectionForms = forms.formset_factory(SectionForm, extra=4, max_num=MOST_SECTIONS, absolute_max=MOST_SECTIONS)
