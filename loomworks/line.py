"""Requests take turns, in the order in which they came.

A process runs one thread's Python at a time, and a thread gives that up at every query. Among twenty busy threads, a
write holds its lock ten times longer than its work takes, and every other write waits behind it while reads go past.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

AT_ONCE = 2  # One can work while the other waits for the database.
TURN_SECONDS = 0.5  # A request that takes longer goes on, and holds nobody up.
NEVER_WAITS = "/healthz"

_ending: ContextVar[Callable[[], None] | None] = ContextVar("ending", default=None)


class Line:
    def __init__(self, *, at_once: int, turn_seconds: float) -> None:
        self.at_once, self.turn_seconds = at_once, turn_seconds
        self.lock = threading.Lock()
        self.waiting: deque[threading.Condition] = deque()
        self.turns_end: dict[threading.Condition, float] = {}

    @contextmanager
    def turn(self) -> Iterator[None]:
        ticket = threading.Condition(self.lock)
        with self.lock:
            self.waiting.append(ticket)
            while self.waiting[0] is not ticket:
                ticket.wait()
            while (seconds := self._until_free()) > 0:
                ticket.wait(seconds)
            self.turns_end[self.waiting.popleft()] = time.monotonic() + self.turn_seconds
            self._call_next()
        before = _ending.set(partial(self._end, ticket))
        try:
            yield
        finally:
            _ending.reset(before)
            self._end(ticket)

    def _end(self, ticket: threading.Condition) -> None:
        with self.lock:
            self.turns_end.pop(ticket, None)
            self._call_next()

    def _until_free(self) -> float:
        ends = sorted(self.turns_end.values())
        return ends[-self.at_once] - time.monotonic() if len(ends) >= self.at_once else 0

    def _call_next(self) -> None:
        if self.waiting:
            self.waiting[0].notify()


def end_turn() -> None:
    """For a request that is about to wait for a model. It goes on out of turn. Outside a request, this does nothing."""
    if end := _ending.get():
        end()


def in_line(application: WSGIApplication) -> WSGIApplication:
    line = Line(at_once=AT_ONCE, turn_seconds=TURN_SECONDS)

    def in_turn(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] == NEVER_WAITS:
            return application(environ, start_response)
        with line.turn():
            return application(environ, start_response)

    return in_turn
