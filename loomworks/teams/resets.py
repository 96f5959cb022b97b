"""Links with which a person chooses a new password. Each works once, since it is tied to the old one."""

import logging
from collections.abc import Callable

from django.contrib.auth.tokens import default_token_generator
from django.core.cache import cache
from django.core.mail import send_mail
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from loomworks.accounts.models import Person

logger = logging.getLogger(__name__)
SECONDS_BETWEEN_EMAILS = 120


def reset_path(person: Person) -> str:
    who = urlsafe_base64_encode(str(person.id).encode())
    return reverse("teams:choose_password", args=[who, default_token_generator.make_token(person)])


def email_reset_links(*, email: str, make_absolute: Callable[[str], str]) -> None:
    """Gives no sign of whether the address is known, even when sending fails."""
    for person in Person.objects.filter(email__iexact=email, is_active=True):
        if cache.add(f"reset-email:{person.id}", True, timeout=SECONDS_BETWEEN_EMAILS):
            context = {"person": person, "link": make_absolute(reset_path(person))}
            body = render_to_string("teams/password_reset_email.txt", context)
            try:
                send_mail("Reset your Loomworks password", body, None, [person.email])
            except OSError:
                logger.exception("A password reset email could not be sent.")
