from typing import Any

from django import forms

from loomworks.engagements.models import Designation
from loomworks.teams.preferences.filters import MAX_ACTIVE_DAYS
from loomworks.teams.preferences.registry import SETTINGS, Setting


class SettingsForm(forms.Form):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.update({key: _field(setting) for key, setting in SETTINGS.items()})


def _field(setting: Setting) -> forms.Field:
    words: dict[str, Any] = {"label": setting.label, "help_text": setting.help}
    if setting.choices:
        labels = [(choice, choice[0].upper() + choice[1:].replace("_", " ")) for choice in setting.choices()]
        return forms.ChoiceField(choices=labels, **words)
    return forms.IntegerField(**words) if isinstance(setting.default, int) else forms.CharField(**words)


class ProjectFilterForm(forms.Form):
    text = forms.CharField(required=False, max_length=200)
    tag = forms.CharField(required=False, max_length=200)
    designation = forms.ChoiceField(required=False, choices=Designation.choices)
    needs_me = forms.BooleanField(required=False)
    active_days = forms.IntegerField(required=False, min_value=1, max_value=MAX_ACTIVE_DAYS)
    archived = forms.BooleanField(required=False)
