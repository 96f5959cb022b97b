from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from loomworks.accounts.actors import Channel, as_person
from loomworks.accounts.models import Person
from rooms.archive.decisions.importing import import_project
from rooms.archive.management.base import FileCommand


class Command(FileCommand):
    help = "Load a project's archive."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--operator", required=True, help="the user name of the person who becomes its Operator")

    def handle(self, *, file: Path, operator: str, **options: Any) -> None:
        person = Person.objects.filter(username__iexact=operator, is_active=True).first()
        if person is None:
            raise CommandError(f"There is nobody called {operator}.")
        with file.open("rb") as archive:
            engagement = import_project(archive=archive, actor=as_person(person, Channel.COMMAND))
        self.stdout.write(f"Imported as {engagement.address}, {engagement.id}.")
