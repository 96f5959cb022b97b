"""Gunicorn's hooks."""

import resource
import threading
import time

from django.conf import settings
from django.utils.module_loading import import_string

from loomworks import idle
from loomworks.inference.local import EMBEDDER, model_status

OPEN_FILES = 4_096  # Each file of a dropped folder is open until its request ends, and macOS allows 256 by default.


def post_worker_init(worker: object) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        resource.setrlimit(resource.RLIMIT_NOFILE, (OPEN_FILES if hard < 0 else min(OPEN_FILES, hard), hard))
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    idle.give_back_memory(after_seconds=idle.WEB_PATIENCE_SECONDS)


def _warm_up() -> None:
    while model_status(EMBEDDER).pending:
        time.sleep(1)
    for path in settings.WARM_UPS:
        import_string(path)()
