from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser

from loomworks.accounts.management.people import active_person
from loomworks.teams.resets import reset_path


class Command(BaseCommand):
    help = "Print a one-time link with which a person chooses a new password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> None:
        person = active_person(name)
        where = "" if settings.PUBLIC_URL else " Put the server's address in front of it."
        hours = settings.PASSWORD_RESET_TIMEOUT // 3600
        self.stdout.write(f"Give {person.username} this link. It works once, within {hours} hours.{where}")
        self.stdout.write(settings.PUBLIC_URL + reset_path(person))
