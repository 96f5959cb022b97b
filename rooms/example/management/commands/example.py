from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from loomworks.accounts.models import Person
from loomworks.record.actors import Channel, as_person
from rooms.example.decisions import make_example


class Command(BaseCommand):
    help = "Make the example project for a person. The server's worker makes its files."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> None:
        person = Person.objects.filter(username__iexact=name, is_active=True).first()
        if person is None:
            raise CommandError(f"No active account is called {name}.")
        self.stdout.write(f"{person.username} has {make_example(actor=as_person(person, Channel.COMMAND))}.")
