from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from loomworks.accounts.models import Person
from loomworks.teams.resets import reset_path


class Command(BaseCommand):
    help = "Print a one-time link with which a person chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> None:
        person = Person.objects.filter(username__iexact=name, is_active=True).first()
        if person is None:
            raise CommandError(f"No active account is called {name}.")
        where = "" if settings.PUBLIC_URL else " Put the server's address in front of it."
        hours = settings.PASSWORD_RESET_TIMEOUT // 3600
        self.stdout.write(f"Give {person.username} this link. It works once, within {hours} hours.{where}")
        self.stdout.write(settings.PUBLIC_URL + reset_path(person))
