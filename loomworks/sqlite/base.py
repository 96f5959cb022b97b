"""SQLite's waiting writers poll ever more slowly, so under load a newcomer wins and an unlucky one waits seconds."""

import fcntl
import time
from pathlib import Path

from django.db import OperationalError
from django.db.backends.sqlite3 import base


class DatabaseWrapper(base.DatabaseWrapper):
    def _start_transaction_under_autocommit(self) -> None:
        """Writers queue on a file lock, and only the first in line polls."""
        if self.transaction_mode != "IMMEDIATE" or self.is_in_memory_db():  # type: ignore[attr-defined]
            self._begin()
            return
        deadline = time.monotonic() + self.settings_dict["OPTIONS"]["timeout"]
        with Path(f"{self.settings_dict['NAME']}-queue").open("a") as line:
            fcntl.flock(line, fcntl.LOCK_EX)
            if time.monotonic() > deadline:  # Or each writer in line would wait out a whole timeout of its own.
                raise OperationalError("database is locked")
            self._begin()

    def _begin(self) -> None:
        super()._start_transaction_under_autocommit()  # type: ignore[misc]
