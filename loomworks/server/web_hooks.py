"""Gunicorn's hooks."""

import threading
import time

from django.conf import settings
from django.utils.module_loading import import_string

from loomworks import idle
from loomworks.inference.local import EMBEDDER, model_status


def post_worker_init(worker: object) -> None:
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()
    idle.give_back_memory(after_seconds=idle.WEB_PATIENCE_SECONDS)


def _warm_up() -> None:
    while model_status(EMBEDDER).pending:
        time.sleep(1)
    for path in settings.WARM_UPS:
        import_string(path)()
