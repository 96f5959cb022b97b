"""The periodic work of a machine that runs workers."""

import logging
import socket
import threading
from collections.abc import Callable

from django.conf import settings
from django.db import close_old_connections
from django.utils import timezone
from django.utils.module_loading import import_string

from loomworks.jobs.models import WorkerHeartbeat

logger = logging.getLogger(__name__)
SWEEP_SECONDS = 2


def sweep_until(stopping: threading.Event, *, workers_are_up: Callable[[], bool]) -> None:
    def heartbeat() -> None:
        if workers_are_up():
            WorkerHeartbeat.objects.update_or_create(name=socket.gethostname(), defaults={"seen_at": timezone.now()})

    sweeps = [heartbeat, *map(import_string, settings.SWEEPS)]
    while not stopping.wait(SWEEP_SECONDS):
        for sweep in sweeps:
            try:
                close_old_connections()
                sweep()
            except Exception:
                logger.exception("A sweep failed, and will be tried again.")
