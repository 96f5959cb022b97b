"""Long work as many short transactions. SQLite has one writer at a time, so everybody else waits for each of them."""

import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from django.db import connection

FIRST_BATCH = 100
LARGEST_BATCH = 1_000
STEP_SECONDS = 0.25
PAUSE_SECONDS = 0.03  # A write outside a transaction polls, and needs a gap in which to find the lock free.
Item = TypeVar("Item")


def paced(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Batches that take the caller about `STEP_SECONDS` each, however slow the machine or heavy the items."""
    remaining, size = iter(items), FIRST_BATCH
    while batch := list(islice(remaining, size)):
        began = time.monotonic()
        yield batch
        taken = max(time.monotonic() - began, 0.001)
        if len(batch) == size and connection.vendor == "sqlite" and not connection.in_atomic_block:
            time.sleep(PAUSE_SECONDS)
        size = min(max(int(size * STEP_SECONDS / taken), FIRST_BATCH // 5), 2 * size, LARGEST_BATCH)
