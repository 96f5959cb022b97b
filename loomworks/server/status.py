"""How each part of the installation is doing, for staff."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import Count, Min
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.timesince import timesince

from loomworks import disk
from loomworks.accounts.models import Person
from loomworks.celery import app
from loomworks.errors import Forbidden
from loomworks.inference.gateway.failures import MESSAGES, SERVICE_FAULTS, FailureKind
from loomworks.inference.gateway.selectors import latest_calls
from loomworks.inference.gateway.setup import classifying_model, has_model, is_own_model, is_trusted
from loomworks.inference.local import ROLES, Role, model_name, model_status
from loomworks.jobs.models import Job, WorkerHeartbeat
from loomworks.mail import selectors as outgoing_mail
from loomworks.record.triggers import missing_triggers

WORKER_SILENCE = timedelta(seconds=30)
LONG_WAIT = timedelta(minutes=10)
LITTLE_SPACE = 200 * 2**20
Finding = tuple[bool, str]


@dataclass(frozen=True)
class StatusPart:
    name: str
    is_well: bool
    detail: str


def parts_for(person: Person) -> list[StatusPart]:
    if not person.is_staff:
        raise Forbidden("Only staff can see the installation's status.")
    return [_probed(name, probe) for name, probe in PROBES.items()]


def _probed(name: str, probe: Callable[[], Finding]) -> StatusPart:
    try:
        return StatusPart(name, *probe())
    except Exception as error:  # Each backend fails in its own way, and this page exists to show it.
        return StatusPart(
            name, False, disk.DISK_FULL if disk.is_disk_full(error) else f"Not answering ({type(error).__name__})."
        )


def _database() -> Finding:
    start = time.perf_counter()
    if missing := missing_triggers():
        return False, f"{len(missing)} of the record's triggers are missing. Run migrate, then verify."
    return True, f"{connection.display_name} answered in {(time.perf_counter() - start) * 1000:.0f} ms."


def _broker() -> Finding:
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0, timeout=2)
    return True, "Redis is answering." if settings.REDIS_URL else "The embedded queue, in the data folder."


def _workers() -> Finding:
    alive = list(
        WorkerHeartbeat.objects.filter(seen_at__gt=timezone.now() - WORKER_SILENCE).values_list("name", flat=True)
    )
    return bool(
        alive
    ), f"Running on {', '.join(sorted(alive))}." if alive else "No machine has reported a worker lately."


def _queue() -> Finding:
    counts = dict(Job.objects.exclude(state=Job.State.DONE).values_list("state").annotate(Count("id")))
    detail = ", ".join(f"{counts.get(state, 0):,} {state}" for state in Job.State.values if state != Job.State.DONE)
    oldest = Job.objects.filter(state=Job.State.QUEUED).aggregate(at=Min("created_at"))["at"]
    if oldest and timezone.now() - oldest > LONG_WAIT:
        return False, f"{detail}. The oldest was asked for {timesince(oldest)} ago."
    return True, f"{detail}."


def _disk() -> Finding:
    free = disk.free_bytes()
    warning = " The disk is full." if disk.is_full() else " The disk is nearly full." if free < LITTLE_SPACE else ""
    return not warning, f"{filesizeformat(free)} free in the data folder.{warning}"


def _file_store() -> Finding:
    default_storage.delete(default_storage.save("status-probe", ContentFile(b"probe")))
    return True, "It takes writes."


def _local_model(role: Role) -> Finding:
    model = model_status(role)
    detail = f"{model_name(role).partition('@')[0]} is ready." if model.ready else model.message
    return model.state != "unavailable", detail


def _language_model() -> Finding:
    if not has_model():
        return True, "No key is set, so everything runs locally."
    calls = latest_calls()
    if faults := [call for call in calls if call.outcome in SERVICE_FAULTS]:
        said = (f"{call.model}: {MESSAGES[FailureKind(call.outcome)]} {call.service_said}".strip() for call in faults)
        return False, " ".join(said)
    tried = "The service answered the last calls." if calls else "It has not been used yet."
    if settings.ANTHROPIC_BASE_URL and calls and all(call.outcome == FailureKind.INVALID for call in calls):
        hint = "It may be too small." if is_own_model() else "If it is not Claude, name it in LOOMWORKS_WRITE_MODEL."
        tried = f"Its last answers were not in the form asked for. {hint}"
    if not is_trusted():
        return True, f"{settings.WRITE_MODEL} writes what can be checked, and judges nothing. {tried}"
    return True, f"{classifying_model()} classifies and {settings.WRITE_MODEL} writes. {tried}"


PROBES: dict[str, Callable[[], Finding]] = {
    "Database": _database,
    "Broker": _broker,
    "Workers": _workers,
    "Queue": _queue,
    "Disk": _disk,
    "File store": _file_store,
    "Mail out": outgoing_mail.status,
    **{name: import_string(path) for name, path in settings.STATUS_PROBES.items()},
    **{role.title.capitalize(): partial(_local_model, role) for role in ROLES},
    "Language model": _language_model,
}
