from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.base import CommandParser

from rooms.archive.backups import restore_backup
from rooms.archive.management.base import FileCommand


class Command(FileCommand):
    help = "Load a backup into an empty installation, on either database, and verify it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        with file.open("rb") as backup:
            restore_backup(backup)
        call_command("verify", stdout=self.stdout)
