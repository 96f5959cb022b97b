import errno
from pathlib import Path
from typing import Any

from django.core.files.storage import FileSystemStorage

REFUSING_FLAG = "refusing"


class RefusingStorage(FileSystemStorage):
    """A file store that is full for as long as a flag file lies beside it."""

    def _save(self, name: str, content: Any) -> str:
        if Path(self.location).with_name(REFUSING_FLAG).exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        return super()._save(name, content)  # type: ignore[misc]
