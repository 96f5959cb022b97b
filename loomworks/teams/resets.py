"""Links with which a person chooses a new password. Each works once, since it is tied to the old one."""

from datetime import timedelta

from django.contrib.auth.tokens import default_token_generator
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from loomworks.accounts.models import Person
from loomworks.mail.actions import post_letter
from loomworks.mail.messages import Message, link
from loomworks.mail.models import Letter

BETWEEN_EMAILS = timedelta(minutes=2)


def reset_path(person: Person) -> str:
    who = urlsafe_base64_encode(str(person.id).encode())
    return reverse("teams:choose_password", args=[who, default_token_generator.make_token(person)])


def ask_for_reset(*, email: str, site: str) -> None:
    """Only the worker looks the address up, so neither the reply nor its timing shows whether it is known."""
    who = salted_hmac("password reset", email.lower(), algorithm="sha256").hexdigest()
    period = int(timezone.now().timestamp() // BETWEEN_EMAILS.total_seconds())
    post_letter(kind="password_reset", payload={"email": email}, key=f"reset:{who}:{period}", site=site)


def compose_reset(letter: Letter) -> Message | None:
    people = list(Person.objects.filter(email__iexact=letter.payload["email"], is_active=True).order_by("username"))
    if not people:
        return None
    accounts = [(person.username, link(letter, reset_path(person))) for person in people]
    text = render_to_string("teams/password_reset_email.txt", {"accounts": accounts})
    return Message(to=people[0].email, subject="Reset your Loomworks password", text=text)
