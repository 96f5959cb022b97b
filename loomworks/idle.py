"""Giving memory back. Each web and worker process lets go of the models and indexes that it has stopped using."""

import ctypes
import gc
import logging
import threading
import time

from django.conf import settings
from django.utils.module_loading import import_string

LOOK_SECONDS = 5
# A person waits for whatever a web process has to load again. Nobody notices in a worker.
WEB_PATIENCE_SECONDS, WORKER_PATIENCE_SECONDS = 600, 15
BUSY_CPU_SECONDS = 0.25

logger = logging.getLogger(__name__)


def give_back_memory(*, after_seconds: float) -> None:
    threading.Thread(target=_watch, args=[after_seconds], name="idle", daemon=True).start()


def _watch(after_seconds: float) -> None:
    releases = [import_string(path) for path in settings.IDLE_RELEASES]
    was_busy = False
    while True:
        spent = time.process_time()
        time.sleep(LOOK_SECONDS)
        is_busy = time.process_time() - spent > BUSY_CPU_SECONDS
        try:
            if sum(release(idle_for=after_seconds) for release in releases) or (was_busy and not is_busy):
                _return_free_memory()
        except Exception:
            logger.exception("Idle memory could not be given back.")
        was_busy = is_busy


def _return_free_memory() -> None:
    gc.collect()
    # glibc keeps what was freed until it is asked. Other C libraries have no such call.
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)
