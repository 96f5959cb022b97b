"""The one-time link that makes an installation's owner."""

from django.db import IntegrityError, transaction
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from loomworks.accounts.models import Person
from loomworks.errors import NotFound
from loomworks.teams.models import FirstVisit

NOT_VALID = "This link has been used already, or is not the one that the server printed."


def first_visit_path() -> str | None:
    if FirstVisit.objects.exists() or Person.objects.filter(is_superuser=True).exists():
        return None
    # Derived from the secret key, so that every process agrees on it and a restart prints the same link.
    return reverse("teams:welcome", args=[salted_hmac("first visit", "owner", algorithm="sha256").hexdigest()[:40]])


def check_first_visit(path: str) -> None:
    expected = first_visit_path()
    if expected is None or not constant_time_compare(path, expected):
        raise NotFound(NOT_VALID)


def spend_first_visit() -> None:
    """Call in the transaction that makes the owner. Of two visitors at once, the second is refused."""
    try:
        with transaction.atomic():
            FirstVisit.objects.create()
    except IntegrityError as error:
        raise NotFound(NOT_VALID) from error
