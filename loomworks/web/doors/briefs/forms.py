from typing import Any

from django import forms

from loomworks.teams.briefs.parts import PARTS


def part_fields() -> dict[str, forms.Field]:
    return {
        part.name: forms.CharField(
            label=part.label,
            help_text=part.question,
            required=False,
            widget=forms.Textarea({"rows": 2, "placeholder": f"For example: {part.example}"}),
        )
        for part in PARTS.values()
    }


class BriefForm(forms.Form):
    version = forms.IntegerField(min_value=0, widget=forms.HiddenInput)
    waive_rest = forms.BooleanField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.update(part_fields())
