"""Gunicorn's hooks."""

import threading
import time

from django.conf import settings
from django.utils.module_loading import import_string

from loomworks.inference.local import EMBEDDER, model_status


def post_worker_init(worker: object) -> None:
    threading.Thread(target=_warm_up, name="warm-up", daemon=True).start()


def _warm_up() -> None:
    while (model := model_status(EMBEDDER)).expected and not model.ready:
        time.sleep(1)
    for path in settings.WARM_UPS:
        import_string(path)()
