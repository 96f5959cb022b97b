from pathlib import Path
from typing import Any

from django.core.management.base import CommandParser

from rooms.archive.backups import write_backup
from rooms.archive.management.base import FileCommand, new_file


class Command(FileCommand):
    help = "Write the whole installation to one file. It is safe while Loomworks runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        with new_file(file) as backup:
            missing = write_backup(backup)
        for name in missing:
            self.stderr.write(f"The file store no longer has {name}, so the backup lacks it.")
        self.stdout.write(f"Backed up to {file}.")
