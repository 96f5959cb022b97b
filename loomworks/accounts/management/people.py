from django.core.management.base import CommandError

from loomworks.accounts.models import Person


def active_person(name: str) -> Person:
    """The account that a command's argument names."""
    person = Person.objects.filter(username__iexact=name, is_active=True).first()
    if person is None:
        raise CommandError(f"No active account is called {name}.")
    return person
