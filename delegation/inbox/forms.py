from typing import Any
from uuid import UUID

from django import forms

from delegation.inbox.items import VERBS
from delegation.inbox.outdated import Seen
from loomworks.accounts.actors import ActorKind, Channel
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement, Membership
from loomworks.limits import LARGEST_NUMBER
from loomworks.record.vocabulary import EVENT_KINDS


class InboxFilterForm(forms.Form):
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in VERBS], required=False)
    project = forms.UUIDField(required=False)


class InboxPlaceForm(forms.Form):
    skip = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_NUMBER)


class SeenCardsForm(forms.Form):
    seen = forms.Field(required=False, widget=forms.MultipleHiddenInput)

    def clean_seen(self) -> list[Seen]:
        marks = (mark.split(":") for mark in self.cleaned_data["seen"] or ())
        try:
            return [Seen(kind, UUID(id), state) for kind, id, state in marks]
        except ValueError:
            raise forms.ValidationError("Name each card as kind:id:state.") from None


class AnswerForm(forms.Form):
    item_kind = forms.CharField()
    verb = forms.CharField()
    version = forms.IntegerField(min_value=0, max_value=LARGEST_NUMBER)
    rationale = forms.CharField(required=False)


class EventFilterForm(forms.Form):
    actor_kind = forms.ChoiceField(label="Done by", choices=[("", "Anyone"), *ActorKind.choices], required=False)
    responsible = forms.ChoiceField(label="Answers for it", required=False)
    kind = forms.ChoiceField(label="What", required=False)
    channel = forms.ChoiceField(label="Via", choices=[("", "Any"), *Channel.choices], required=False)
    since = forms.DateField(label="From", required=False, widget=forms.DateInput({"type": "date"}))
    until = forms.DateField(label="To", required=False, widget=forms.DateInput({"type": "date"}))
    unsessioned = forms.BooleanField(required=False, widget=forms.HiddenInput)
    agent = forms.UUIDField(required=False, widget=forms.HiddenInput)
    position = forms.IntegerField(required=False, min_value=1, max_value=LARGEST_NUMBER)

    def __init__(self, *args: Any, engagement: Engagement) -> None:
        super().__init__(*args)
        people = Person.objects.filter(id__in=Membership.objects.filter(engagement=engagement).values("person_id"))
        kinds = sorted((kind.phrase[:1].upper() + kind.phrase[1:], name) for name, kind in EVENT_KINDS.items())
        fields: Any = self.fields
        fields["responsible"].choices = [
            ("", "Anyone"),
            *((person.id, person.name) for person in people.order_by("username")),
        ]
        fields["kind"].choices = [("", "Anything"), *((name, phrase) for phrase, name in kinds)]
