"""Ask the model for one structured value. Every request is metered, and every failure is typed."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from threading import BoundedSemaphore
from typing import Generic, Literal

from celery import current_task
from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser
from django.db import connection

from loomworks.inference.gateway import client
from loomworks.inference.gateway.failures import FailureKind, ModelFailure
from loomworks.inference.gateway.models import Usage
from loomworks.inference.gateway.prompts import DATA_RULE, as_data
from loomworks.inference.gateway.replies import Schema, read_reply
from loomworks.inference.gateway.selectors import allowance_of
from loomworks.inference.gateway.setup import CHECKED_PURPOSES, classifying_model, has_model, is_trusted
from loomworks.line import end_turn

__all__ = ["FailureKind", "ModelFailure", "ModelReply", "as_data", "ask_model", "has_model", "is_trusted"]

logger = logging.getLogger(__name__)
WEB_TIMEOUT = 20.0
WORKER_TIMEOUT = 120.0
WORKER_RETRY_WAITS = (1.0, 4.0)
LONGEST_RETRY_WAIT = 15.0
WORTH_RETRYING = {FailureKind.RATE, FailureKind.OVERLOADED, FailureKind.UNREACHABLE}


@dataclass(frozen=True)
class ModelReply(Generic[Schema]):
    value: Schema
    model: str


def ask_model(
    *,
    person: AbstractBaseUser,
    purpose: str,
    system: str,
    prompt: str,
    schema: type[Schema],
    role: Literal["write", "classify"] = "write",
    timeout: float | None = None,
    max_tokens: int = 4096,
) -> ModelReply[Schema]:
    """`person` pays for the tokens. Keep `system` the same from call to call, since it is cached.

    In a worker the call may be long, and is retried. Elsewhere somebody is waiting, so it is short and tried once.
    """
    if not has_model():
        raise ModelFailure(FailureKind.NO_KEY)
    if purpose not in CHECKED_PURPOSES and not is_trusted():
        raise ModelFailure(FailureKind.NOT_TRUSTED)
    _refuse_inside_transaction()
    allowance = allowance_of(person=person)
    if allowance.spent:
        raise ModelFailure(FailureKind.ALLOWANCE_SPENT)
    model = classifying_model() if role == "classify" else allowance.model

    def attempt(seconds: float) -> ModelReply[Schema]:
        with _metered(Usage(person_id=person.pk, purpose=purpose, model=model)) as usage:
            request = client.Request(
                model=model,
                system=f"{system}\n\n{DATA_RULE}",
                prompt=prompt,
                schema=schema,
                # Models think at length unless told not to, and that would use up the time and the tokens.
                effort="medium" if role == "write" and in_worker() else "low",
                stream=in_worker(),
                timeout=seconds * settings.MODEL_PATIENCE,
                max_tokens=max_tokens,
            )
            raw = client.send(request, usage)
            return ModelReply(read_reply(text=raw.text, stop_reason=raw.stop_reason, schema=schema), model)

    if not in_worker():
        with _web_slot():
            return attempt(min(timeout or WEB_TIMEOUT, WEB_TIMEOUT))
    for wait in WORKER_RETRY_WAITS:
        try:
            return attempt(timeout or WORKER_TIMEOUT)
        except ModelFailure as failure:
            if failure.kind not in WORTH_RETRYING:
                raise
            pause(min(failure.retry_after or wait, LONGEST_RETRY_WAIT))
    return attempt(timeout or WORKER_TIMEOUT)


def in_worker() -> bool:
    return bool(current_task)


def pause(seconds: float) -> None:
    time.sleep(seconds)


def _refuse_inside_transaction() -> None:
    """A slow call would hold the project's lock. Django marks the block that wraps a test, as `durable` relies on."""
    if any(not getattr(block, "_from_testcase", False) for block in connection.atomic_blocks):
        raise RuntimeError("A model call may not be made inside a transaction.")


@contextmanager
def _metered(usage: Usage) -> Iterator[Usage]:
    started = time.monotonic()
    usage.outcome = FailureKind.INVALID
    try:
        yield usage
        usage.outcome = Usage.OK
    except ModelFailure as failure:
        usage.outcome = failure.kind
        logger.warning("A call to %s failed (%s). %s", usage.model, failure.kind, usage.service_said)
        raise
    finally:
        usage.milliseconds = round((time.monotonic() - started) * 1000)
        usage.save()


@cache
def _slots(count: int) -> BoundedSemaphore:
    return BoundedSemaphore(count)


@contextmanager
def _web_slot() -> Iterator[None]:
    """Never wait for a slot: a waiting thread serves no pages either."""
    slots = _slots(settings.MODEL_CALLS_PER_PROCESS)
    if not slots.acquire(blocking=False):
        raise ModelFailure(FailureKind.BUSY)
    end_turn()
    try:
        yield
    finally:
        slots.release()
