"""Fetching the local models in the background. A child process does it, so that converting's memory is given back."""

import time

from loomworks.inference.local import ROLES, Role, model_status
from loomworks.inference.local.store import is_wanted, record_failure
from loomworks.server.processes import Child

LOOK_SECONDS = 1
RETRY_SECONDS = 300


class ModelFetcher:
    def __init__(self) -> None:
        self._child = Child("model fetcher", ["django", "fetch_models", "--verbosity=0"])
        self._looked_at = float("-inf")
        self._fetching: list[Role] = []
        for role in ROLES:
            record_failure(role, "")

    def keep_running(self) -> None:
        if time.monotonic() - self._looked_at < LOOK_SECONDS:
            return
        self._looked_at = time.monotonic()
        if self._child.process and self._child.process.poll() is None:
            return
        self._child.process = None
        for role in self._fetching:
            if model_status(role).state == "waiting":
                record_failure(role, "Fetching it was cut short, perhaps for want of memory")
        wanted = [model_status(role) for role in ROLES if is_wanted(role)]
        due = ("waiting", "unavailable") if time.monotonic() - self._child.started_at > RETRY_SECONDS else ("waiting",)
        self._fetching = [model.role for model in wanted if model.state in due]
        if self._fetching:
            self._child.keep_running()

    def kill(self) -> None:
        self._child.kill()
