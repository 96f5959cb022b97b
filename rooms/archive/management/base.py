import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from django.core.management.base import BaseCommand, CommandError

from loomworks.errors import Refusal


class FileCommand(BaseCommand):
    """A command whose refusals and file errors end in one plain line."""

    requires_system_checks = ()

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refusal as refusal:
            raise CommandError(refusal.detail) from refusal
        except OSError as error:
            raise CommandError(f"{error.filename or 'A file'}: {error.strerror}.") from error


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """Private to its owner, and under its name only once it is whole."""
    if path.exists():
        raise CommandError(f"{path} already exists. Choose another name.")
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / "draft"
        draft.touch(mode=0o600)
        with draft.open("r+b") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.rename(path)
