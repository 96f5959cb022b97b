"""Celery's broker when there is no Redis: one file for each message.

Kombu's own folder transport names a file before it has written it, so a worker can read it empty, and die.
"""

import os
import time
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import virtual
from kombu.utils.json import dumps, loads


class Channel(virtual.Channel):
    @property
    def folder(self) -> Path:
        return Path(self.connection.client.transport_options["folder"])

    def _put(self, queue: str, message: Any, **options: Any) -> None:
        unfinished = self.folder / f"{time.time_ns()}_{uuid4().hex}.part"
        try:
            unfinished.write_text(dumps(message))
            unfinished.rename(unfinished.with_suffix(f".{queue}.msg"))
        finally:
            unfinished.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for file in self._waiting(queue):
            # Another worker took it, or a power cut left it empty. The sweep sends a job that is still queued again.
            with suppress(FileNotFoundError, ValueError):
                message = file.read_bytes()
                file.unlink()
                return loads(message)
        raise Empty

    def _size(self, queue: str) -> int:
        return len(self._waiting(queue))

    def _waiting(self, queue: str) -> list[Path]:
        names = os.listdir(self.folder)  # noqa: PTH208
        return [self.folder / name for name in sorted(names) if name.endswith(f".{queue}.msg")]


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
