"""The web server and the Celery workers, as child processes that are restarted when they die."""

import logging
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass

from django.conf import settings

from loomworks.mail.actions import QUEUE as MAIL_QUEUE

logger = logging.getLogger(__name__)
STOP_SECONDS = 8
RESTART_PAUSE_SECONDS = 1


@dataclass
class Child:
    name: str
    arguments: list[str]
    process: subprocess.Popen[bytes] | None = None
    started_at: float = float("-inf")

    def keep_running(self) -> None:
        if self.process and self.process.poll() is None:
            return
        if self.process:
            logger.warning("The %s process ended with %s, and is restarting.", self.name, self.process.returncode)
            self.kill()
        if time.monotonic() - self.started_at > RESTART_PAUSE_SECONDS:
            command = [sys.executable, "-m", "loomworks.server.child", *self.arguments]
            self.process = subprocess.Popen(
                command, env=_child_environment(), stdin=subprocess.DEVNULL, process_group=0
            )
            self.started_at = time.monotonic()

    def kill(self) -> None:
        """Its own children too: they would hold the port, or a lease."""
        if self.process:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()
            self.process = None


def web_server(host: str, port: int) -> Child:
    options = {
        "bind": f"[{host}]:{port}" if ":" in host else f"{host}:{port}",
        "workers": settings.WEB_PROCESSES,
        "threads": settings.WEB_THREADS,
        "timeout": 120,
        "graceful-timeout": STOP_SECONDS - 3,
        "limit-request-line": 0,  # A 2,000-character query in Chinese is 18,000 bytes of URL.
        "log-level": "warning",
        "config": "python:loomworks.server.web_hooks",
    }
    flags = [f"--{name}={value}" for name, value in options.items()]
    return Child("web", ["gunicorn", "loomworks.wsgi", "--preload", "--no-control-socket", *flags])


def workers() -> list[Child]:
    queues = sorted({queue for queue, _ in settings.JOB_HANDLERS.values()})
    # Mail has its own, so that it neither waits for an import nor holds up a document.
    if settings.EMAIL_HOST or settings.IMAP_HOST:
        queues.append(MAIL_QUEUE)
    flags = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--prefetch-multiplier=1"]
    flags.append(f"--concurrency={settings.WORKER_PROCESSES}")
    return [
        Child(
            f"{queue} worker",
            ["celery", "-q", "-A", "loomworks.celery", "worker", "-Q", queue, "-n", f"{queue}@%h", *flags],
        )
        for queue in queues
    ]


def stop(children: list[Child]) -> None:
    running = [child.process for child in children if child.process]
    for process in running:
        process.terminate()
    deadline = time.monotonic() + STOP_SECONDS
    for process in running:
        with suppress(subprocess.TimeoutExpired):
            process.wait(max(0, deadline - time.monotonic()))
    for child in children:
        child.kill()


def _child_environment() -> dict[str, str]:
    code = [] if settings.IS_INSTALLED else [str(settings.PACKAGE_DIR.parent)]
    return {
        "OPENBLAS_NUM_THREADS": "1",  # Requests already run side by side; more threads only fight for the cores.
        "MALLOC_ARENA_MAX": "2",
        "CELERY_SKIP_CHECKS": "1",
        "PYTHONWARNINGS": "ignore:You're running the worker with superuser privileges",  # It is not JSON.
        **os.environ,
        "LOOMWORKS_DATA": str(settings.DATA_DIR),
        "PYTHONPATH": os.pathsep.join(filter(None, [*code, os.environ.get("PYTHONPATH")])),
    }
