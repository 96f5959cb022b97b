from typing import Any

from django import forms

from loomworks.engagements.models import Engagement
from loomworks.limits import LARGEST_NUMBER
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Specialist
from rooms.rendering.specialists import SPECIALISTS
from rooms.shaping.selectors import shape_types_of


class DecisionForm(forms.Form):
    version = forms.IntegerField(min_value=0, max_value=LARGEST_NUMBER)
    rationale = forms.CharField(required=False)


class ConfirmationForm(DecisionForm):
    keep_notes = forms.RegexField(r"^[0-9]{1,9}( [0-9]{1,9})*$", required=False)

    def clean_keep_notes(self) -> list[int]:
        return [int(number) for number in self.cleaned_data["keep_notes"].split()]


class EditionForm(forms.Form):
    specialist = forms.ChoiceField(
        label="Edition",
        choices=[(key, f"{Specialist(key).label}. {craft.description}") for key, craft in SPECIALISTS.items()],
        initial=Specialist.TYPESETTER,
        widget=forms.RadioSelect,
    )
    formats = forms.MultipleChoiceField(
        choices=[(key, each.label) for key, each in FORMATS.items()],
        initial=list(FORMATS),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": "Choose at least one."},
    )


class RenderTypeForm(EditionForm):
    name = forms.CharField(max_length=200)
    active = forms.BooleanField(required=False, initial=True, label="Produce it whenever a draft is confirmed")
    reviewed = forms.BooleanField(
        required=False,
        label="Review it after it is produced",
        help_text="The review looks for gaps, placeholders, secrets and changed notes. Findings wait for a person.",
    )
    review_instructions = forms.CharField(
        required=False,
        label="Checklist for the review",
        help_text="Optional. With a model key, the model checks it. Without one, a person is asked to.",
        widget=forms.Textarea({"rows": 3}),
    )
    field_order = ["shape_type", "name"]


class NewRenderTypeForm(RenderTypeForm):
    shape_type = forms.ChoiceField(label="Type of document")

    def __init__(self, *args: Any, engagement: Engagement, **options: Any) -> None:
        super().__init__(*args, **options)
        field: Any = self.fields["shape_type"]
        field.choices = [(each.key, each.name) for each in shape_types_of(engagement)]


class LetterheadForm(forms.Form):
    team_name = forms.CharField(required=False, max_length=120, label="Team’s name")
    logo = forms.FileField(
        required=False,
        help_text="PNG, JPEG, WebP or GIF, up to 5 MB.",
        widget=forms.FileInput({"accept": "image/png,image/jpeg,image/webp,image/gif"}),
    )
    remove_logo = forms.BooleanField(required=False, label="Remove the logo")
