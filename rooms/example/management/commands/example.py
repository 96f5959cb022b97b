from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from loomworks.accounts.actors import Channel, as_person
from loomworks.accounts.management.people import active_person
from rooms.example.decisions import make_example


class Command(BaseCommand):
    help = "Make the example project for a person. The server's worker makes its files."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> None:
        person = active_person(name)
        self.stdout.write(f"{person.username} has {make_example(actor=as_person(person, Channel.COMMAND))}.")
