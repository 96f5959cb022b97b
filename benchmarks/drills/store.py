import errno
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage

REFUSING_FLAG = "refusing"


class RefusingStorage(FileSystemStorage):
    """A file store that is full for as long as a flag file lies beside it."""

    def _save(self, name: str, content: Any) -> str:
        with suppress(FileNotFoundError), Path(self.location).with_name(REFUSING_FLAG).open("r+") as flag:
            flag.write("refused")  # Tells the drill that the fault was felt.
            raise OSError(errno.ENOSPC, "No space left on device")
        return super()._save(name, content)  # type: ignore[misc]
