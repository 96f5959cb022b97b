from uuid import uuid4

from django import forms

from delegation.agents.decisions import USUAL_DAYS

LIFETIMES = [(1, "1 day"), (7, "7 days"), (30, "30 days"), (USUAL_DAYS, f"{USUAL_DAYS} days"), (365, "1 year")]


class CredentialForm(forms.Form):
    name = forms.CharField(
        label="The agent's name", max_length=200, help_text="It appears on everything that it proposes."
    )
    days = forms.TypedChoiceField(label="Expires after", choices=LIFETIMES, coerce=int, initial=USUAL_DAYS)
    credential_id = forms.UUIDField(widget=forms.HiddenInput, initial=uuid4, required=False)


class MemoryFileForm(forms.Form):
    file = forms.FileField(
        label="Memory file",
        allow_empty_file=True,
        help_text="A mem0 export (.json), or the MCP memory server's memory.jsonl.",
        widget=forms.FileInput({"accept": ".json,.jsonl,.ndjson"}),
    )
