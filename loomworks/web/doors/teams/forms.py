from typing import Any

from django import forms
from django.contrib.auth.forms import AuthenticationForm, SetPasswordForm
from django.contrib.auth.password_validation import validate_password

from loomworks.accounts.models import Person
from loomworks.engagements.models import Designation
from loomworks.teams.decisions.invitations import INVITATION_DAYS, MAX_INVITATION_DAYS
from loomworks.web.doors.briefs.forms import part_fields

EMAIL_HELP = "For password resets, the digest if you ask for it, and to mark minutes that you mail in as yours."
PASSWORD_HELP = "At least 10 characters. A few unrelated words work well."


def _password(label: str, autocomplete: str, **options: Any) -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1000, widget=widget, **options)


class SignInForm(AuthenticationForm):
    error_messages = {**AuthenticationForm.error_messages, "invalid_login": "That user name or password is wrong."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "User name"

    def clean_username(self) -> str:
        """The account's own spelling, so that a change of case neither fails nor restarts the count of failures."""
        typed = self.cleaned_data["username"]
        return Person.objects.filter(username__iexact=typed).values_list("username", flat=True).first() or typed.lower()


class SignUpForm(forms.Form):
    display_name = forms.CharField(
        label="Your name", required=False, max_length=150, widget=forms.TextInput({"autocomplete": "name"})
    )
    username = forms.CharField(
        label="User name",
        max_length=150,
        help_text="For signing in. Letters, digits and @ . + - _ only.",
        widget=forms.TextInput({"autocomplete": "username", "autocapitalize": "none"}),
    )
    email = forms.EmailField(label="Email (optional)", required=False, help_text=EMAIL_HELP)
    password = _password("Password", "new-password", help_text=PASSWORD_HELP)
    time_zone = forms.CharField(required=False, widget=forms.HiddenInput({"data-time-zone": True}))

    def clean_password(self) -> str:
        data = self.cleaned_data
        validate_password(data["password"], Person(username=data.get("username", ""), email=data.get("email", "")))
        return data["password"]


class ResetRequestForm(forms.Form):
    email = forms.EmailField(label="Your account’s email address")


class ChoosePasswordForm(SetPasswordForm):
    new_password1 = _password("New password", "new-password", help_text=PASSWORD_HELP)
    new_password2 = _password("The same again", "new-password")


class ProfileForm(forms.Form):
    display_name = forms.CharField(label="Your name", required=False, help_text="Shown beside what you add and decide.")
    email = forms.EmailField(required=False, help_text=EMAIL_HELP)
    password = _password("Current password", "off", required=False, help_text="Needed only to change the email.")


class PasswordForm(forms.Form):
    current_password = _password("Current password", "current-password")
    new_password = _password("New password", "new-password", help_text=PASSWORD_HELP)


class TokenForm(forms.Form):
    name = forms.CharField(label="What is it for?", widget=forms.TextInput({"placeholder": "Nightly import script"}))
    can_decide = forms.BooleanField(
        label="It can decide as me",
        required=False,
        help_text="Confirm, dismiss, withdraw and manage. Without this it can only read, add held notes and draft.",
    )


class NewProjectForm(forms.Form):
    name = forms.CharField(widget=forms.TextInput({"autofocus": True, "autocomplete": "off"}))
    candidate = forms.BooleanField(required=False)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields.update(part_fields())


class InvitationForm(forms.Form):
    label = forms.CharField(
        label="Who is it for?", required=False, widget=forms.TextInput({"placeholder": "A name, to remind you"})
    )
    email = forms.EmailField(
        label="Email it to", required=False, max_length=254, widget=forms.EmailInput({"placeholder": "Optional"})
    )
    designation = forms.ChoiceField(choices=Designation.choices, initial=Designation.CONTRIBUTOR)
    days = forms.TypedChoiceField(
        label="Expires after",
        coerce=int,
        initial=INVITATION_DAYS,
        choices=[(1, "1 day"), *((days, f"{days} days") for days in (INVITATION_DAYS, MAX_INVITATION_DAYS))],
    )
