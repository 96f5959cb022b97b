"""Askers take turns at the models, so that a crowd of them leaves cores and threads for the pages."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import BoundedSemaphore

from django.conf import settings

from loomworks.inference.local.runtime import PASSES_AT_ONCE
from loomworks.line import end_turn

SHARE_OF_THREADS = 3 / 4
LONGEST_WAIT_SECONDS = 45


class TooManyAskers(Exception):
    pass


@cache
def _places(threads: int) -> BoundedSemaphore:
    return BoundedSemaphore(max(1, int(threads * SHARE_OF_THREADS)))


@cache
def _turns(processes: int) -> BoundedSemaphore:
    return BoundedSemaphore(min(max(1, (os.cpu_count() or 1) // processes), PASSES_AT_ONCE))


@contextmanager
def place_in_line() -> Iterator[None]:
    """Never waits: a waiting thread serves no pages either."""
    with _holding(_places(settings.WEB_THREADS), seconds=0):
        yield


@contextmanager
def turn_at_the_models() -> Iterator[None]:
    end_turn()
    with _holding(_turns(settings.WEB_PROCESSES), seconds=LONGEST_WAIT_SECONDS):
        yield


@contextmanager
def _holding(semaphore: BoundedSemaphore, *, seconds: float) -> Iterator[None]:
    if not semaphore.acquire(timeout=seconds):
        raise TooManyAskers
    try:
        yield
    finally:
        semaphore.release()
