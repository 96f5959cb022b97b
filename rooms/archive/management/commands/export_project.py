from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from loomworks.engagements.models import Engagement
from rooms.archive.exporting import export_project
from rooms.archive.management.base import FileCommand, new_file


class Command(FileCommand):
    help = "Write one project's archive."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("project", help="its address, such as E0007, or its id")
        parser.add_argument("file", type=Path)

    def handle(self, *, project: str, file: Path, **options: Any) -> None:
        projects = Engagement.objects.filter(owner=None, erased_at=None, arrival=None)
        found = next((each for each in projects if project.lower() in (each.address.lower(), str(each.id))), None)
        if found is None:
            raise CommandError(f"There is no project {project}.")
        with new_file(file) as archive:
            export_project(engagement=found, to=archive)
        self.stdout.write(f"Exported {found.address} to {file}.")
