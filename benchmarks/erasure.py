"""Erasing and importing a large file's notes, with another person's slowest write meanwhile."""

import io
import json
import multiprocessing
import sqlite3
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from itertools import count
from typing import Any

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from benchmarks.measure import print_table
from benchmarks.projects import new_project
from delegation.agents.importer import MOST_MEMORIES, import_memories
from loomworks.accounts.actors import ActorRef, Channel, as_person
from loomworks.engagements.models import Engagement
from loomworks.jobs.runner import run_job
from loomworks.record.erasure import chunks
from loomworks.record.models import Arrival, Text
from loomworks.record.verification import verify_engagement
from loomworks.teams.creation import create_engagement, create_person
from rooms.archive import arrivals
from rooms.archive.decisions.erasing import erase
from rooms.archive.decisions.importing import import_project
from rooms.archive.erasure.survey import Target, phrase_for
from rooms.archive.exporting import export_project
from rooms.memory.actions import NewNote, add_note, add_notes
from rooms.memory.decisions import commit_notes
from rooms.memory.models import How, Source

USUAL_VARIABLE_LIMIT = 32_766
SECONDS_BETWEEN_WRITES = 0.05
Work = Callable[[], object]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sizes", type=int, nargs="+", default=[1_500, 15_000], help="rows in each of two files")


def run(args: Namespace) -> None:
    other = as_person(create_person(username=f"other-{time.time_ns()}"), Channel.COMMAND)
    theirs = create_engagement(name="Another project", actor=other)
    rows = (
        [name, notes, *_beside_a_writer(work, theirs, other)]
        for size in args.sizes
        for name, notes, work in _operations(size)
    )
    print_table(("Operation", "Notes", "Seconds", "CPU ms a note", "Other's writes", "Slowest, s"), _per_note(rows))


def _per_note(rows: Iterator[list[Any]]) -> Iterator[list[Any]]:
    for name, notes, seconds, cpu, writes, slowest in rows:
        yield [name, notes, seconds, f"{cpu / notes * 1000:.2f}", writes, f"{slowest:.2f}"]


def _operations(size: int) -> Iterator[tuple[str, int, Work]]:
    project, actor = new_project(f"Erasure, {size} rows")
    for name, price in (("prices.csv", 100), ("similar.csv", 101)):
        _save_rows(project, actor, name, [_row(n, price if n % 10 else 100) for n in range(size)])
    export_project(engagement=project, to=(archive := io.BytesIO()))
    arrivals.discard(Arrival.objects.create(engagement=project))  # So that its archive can come back.
    yield "Import an archive", 2 * size, lambda: import_project(archive=archive, actor=actor)

    source = Source.objects.get(engagement=project, name="prices.csv")
    project = source.engagement
    yield "Erase a file beside a similar one", size, lambda: _erase(project, actor, source)
    if Text.objects.filter(engagement=project, body=_row(1, 100)).exists() or not verify_engagement(project).is_whole:
        raise SystemExit("The erasure was not complete.")

    memories = [{"memory": _row(n, 102)} for n in range(min(size, MOST_MEMORIES))]
    file = SimpleUploadedFile("mem0.json", json.dumps({"results": memories}).encode())
    yield "Import from mem0", len(memories), lambda: import_memories(engagement=project, actor=actor, file=file)
    yield "Erase the project", 2 * size + len(memories), lambda: _erase(project, actor, project)


def _row(number: int, price: int) -> str:
    return f"Region: North; Customer: Customer {number}; Item: standard crate; Price: {price + number % 900}"


def _save_rows(project: Engagement, actor: ActorRef, source: str, rows: list[str]) -> None:
    for chunk in chunks(map(NewNote, rows)):
        held = add_notes(engagement=project, actor=actor, notes=chunk, how=How.API, source=source)
        commit_notes(engagement=project, actor=actor, items=[(each.assertion_id, each.number) for each in held])


def _erase(project: Engagement, actor: ActorRef, target: Target) -> None:
    erased = erase(engagement=project, actor=actor, target=target, confirmation=phrase_for(target), reason="Asked.")
    if erased.job_id:
        run_job(erased.job_id)


def _beside_a_writer(work: Work, project: Engagement, actor: ActorRef) -> tuple[float, float, int, float]:
    """Seconds, CPU seconds, and how many writes another process made meanwhile, with the slowest."""
    forking = multiprocessing.get_context("fork")
    stop, times = forking.Event(), forking.SimpleQueue()
    connection.close()
    writer = forking.Process(target=_write_until, args=(stop, times, project, actor))
    writer.start()
    times.get()
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        connection.connection.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, USUAL_VARIABLE_LIMIT)
    began, cpu = time.perf_counter(), time.process_time()
    try:
        work()
    finally:
        taken = (time.perf_counter() - began, time.process_time() - cpu)
        stop.set()
        writes, slowest = times.get()
        writer.join()
    return (*taken, writes, slowest)


def _write_until(stop: Any, times: Any, project: Engagement, actor: ActorRef) -> None:
    add_note(engagement=project, actor=actor, content="Warming up.", how=How.API)
    times.put(None)
    writes, slowest = 0, 0.0
    try:
        for writes in count(1):
            began = time.perf_counter()
            add_note(engagement=project, actor=actor, content=f"Note {writes}.", how=How.API)
            slowest = max(slowest, time.perf_counter() - began)
            if stop.wait(SECONDS_BETWEEN_WRITES):
                break
    except Exception:
        slowest = float("inf")
        raise
    finally:
        times.put((writes, slowest))
