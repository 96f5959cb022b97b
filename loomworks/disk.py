"""A full disk: knowing it, and leaving nothing half written."""

import errno
import shutil
from typing import Any

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.db import OperationalError

DISK_FULL = "The server's disk is full, so this could not be stored. Ask whoever runs it to free some space."
LEAST_FREE_BYTES = 2**20
POSTGRESQL_DISK_FULL = "53100"


def free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free


def is_full() -> bool:
    return free_bytes() < LEAST_FREE_BYTES


def is_disk_full(error: BaseException) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT)
    cause = error.__cause__
    named = getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None)
    # SQLite reports a plain I/O error when it is a journal that it cannot make.
    return isinstance(error, OperationalError) and (named in ("SQLITE_FULL", POSTGRESQL_DISK_FULL) or is_full())


class FolderStorage(FileSystemStorage):
    def _save(self, name: str, content: Any) -> str:
        try:
            return super()._save(name, content)  # type: ignore[misc]
        except OSError as error:
            if is_disk_full(error):
                self.delete(name)
            raise
