"""A whole installation's memory: fresh, at its peak in heavy work with every default model, and idle afterwards.

The figure is the sum of its processes' proportional set sizes, so shared pages count once. It needs Linux.
"""

import threading
import time
from argparse import ArgumentParser, Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from django.conf import settings

from benchmarks.corpus import sample_notes, synthetic_notes
from benchmarks.drills.server import Client, Server, api_path, wait_for
from benchmarks.drills.traffic import draft
from benchmarks.measure import print_table
from loomworks.idle import WEB_PATIENCE_SECONDS

AIM_MB = 1_500


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--notes", type=int, default=5_000)
    parser.add_argument("--idle", type=int, default=WEB_PATIENCE_SECONDS + 25, help="seconds to wait after the work")


def run(args: Namespace) -> None:
    with Server(settings.DATA_DIR / "installation") as server:
        wait_for("models", lambda: (server.health() or {}).get("models_pending") == 0, seconds=1_800)
        client = server.person()
        time.sleep(10)
        readings, done = [_megabytes(server.process.pid)], threading.Event()

        def watch() -> None:
            while not done.wait(1):
                readings.append(_megabytes(server.process.pid))

        threading.Thread(target=watch, daemon=True).start()
        _work(client, args.notes)
        done.set()
        time.sleep(args.idle)
        idle = _megabytes(server.process.pid)
    print_table(("Notes", "Fresh MB", "Peak MB", "Idle MB"), [(args.notes, readings[0], max(readings), idle)])
    if idle > AIM_MB:
        raise SystemExit(f"Idle, it holds more than {AIM_MB:,} MB.")


def _work(client: Client, notes: int) -> None:
    project = client.project()
    for source, group in groupby(synthetic_notes(notes), key=lambda note: note.source):
        client.save(project, [note.content for note in group], source=source)

    def is_embedded() -> bool:
        time.sleep(2)  # Each look is a search, which would compete with the worker.
        return not client.call(api_path(project, "/search?q=delivery"))["pending"]

    wait_for("vectors", is_embedded, seconds=3_600)
    asked = sample_notes(12, among=notes)
    with ThreadPoolExecutor(4) as pool:  # Side by side, so that every web process takes some.
        list(pool.map(lambda note: client.call(api_path(project, "/answers"), {"question": note.question}), asked))
        list(pool.map(lambda note: client.call(api_path(project, "/checks"), {"text": note.content}), asked))
    snapshot = client.call(api_path(project, "/manifestations"), {})
    client.settled(api_path(project, f"/manifestations/{snapshot['id']}"), "ready")
    draft(client, project)


def _megabytes(pid: int) -> int:
    """Of a process and all that it started."""
    parents = {int(entry.name): _field(entry / "status", "PPid:") for entry in Path("/proc").glob("[0-9]*")}
    family = [pid]
    for member in family:
        family += [child for child, parent in parents.items() if parent == member]
    return sum(_field(Path(f"/proc/{member}/smaps_rollup"), "Pss:") for member in family) // 1024


def _field(file: Path, name: str) -> int:
    with suppress(OSError):  # A process may end while it is being read.
        return sum(int(line.split()[1]) for line in file.read_text().splitlines() if line.startswith(name))
    return 0
