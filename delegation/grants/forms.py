from typing import Any

from django import forms

from delegation.grants.terms import Capability, Mode
from loomworks.accounts.models import Person
from loomworks.record.access import Right, projects_of

MOST_USES = 10_000


class GrantForm(forms.Form):
    capability = forms.TypedChoiceField(
        label="The Companion may",
        choices=[(each.value, each.label.capitalize()) for each in Capability],
        coerce=Capability,
    )
    mode = forms.TypedChoiceField(
        label="How", choices=Mode.choices, coerce=Mode, help_text="Only snapshots can be taken without asking."
    )
    project: "forms.ModelChoiceField[Any]" = forms.ModelChoiceField(
        label="Where", queryset=None, required=False, empty_label="All your projects"
    )
    last_day = forms.DateField(
        label="Last day",
        required=False,
        widget=forms.DateInput({"type": "date"}),
        help_text="Leave empty for no expiry.",
    )

    def __init__(self, *args: Any, person: Person) -> None:
        super().__init__(*args)
        self.fields["project"].queryset = projects_of(person, right=Right.WORK).order_by("name")  # type: ignore[attr-defined]

    def clean_last_day(self) -> Any:
        day = self.cleaned_data["last_day"]
        if day and day.year > 9000:
            raise forms.ValidationError("That is too far ahead. Leave it empty for no expiry.")
        return day
