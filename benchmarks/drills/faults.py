"""Breaks a running installation again and again under traffic, then checks that nothing was lost. Linux only."""

import argparse
import os
import random
import signal
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.drills.audit import audit, settle
from benchmarks.drills.server import Server, api_path, wait_for
from benchmarks.drills.stack import STACKS, Stack, running
from benchmarks.drills.store import REFUSING_FLAG
from benchmarks.drills.traffic import Traffic, new_traffic

LEASE_SECONDS = "5"
SEND_TWICE = """
from loomworks.jobs.actions import send
from loomworks.jobs.models import Job
assert all([send(job) for job in 2 * list(Job.objects.order_by("-created_at")[:20])])
"""


@dataclass
class Drill:
    stack: Stack
    traffic: Traffic
    chance: random.Random
    done: Counter[str] = field(default_factory=Counter)

    def lasting(self) -> None:
        time.sleep(self.chance.uniform(1, 2))

    def kill_web_server(self) -> None:
        _kill_child(self.chance.choice(self.stack.servers), "gunicorn")

    def kill_worker_in_mid_render(self) -> None:
        path = api_path(self.traffic.documents_project, "/jobs?state=running")
        wait_for("render to interrupt", lambda: b"produce_render" in self.traffic.doors[0].send(path)[1])
        for server in self.stack.servers:
            _kill_child(server, "documents")

    def kill_background_worker(self) -> None:
        _kill_child(self.chance.choice(self.stack.servers), "background")

    def kill_broker(self) -> None:
        """The embedded broker is a folder, so its messages are what can be destroyed."""
        if redis := self.stack.redis:
            redis.stop(signal.SIGKILL)
            self.lasting()
            redis.start()
            return
        for _ in range(400):
            for message in (self.stack.servers[0].data / "queue").glob("*.msg"):
                message.unlink(missing_ok=True)
            time.sleep(0.005)

    def stop_database(self) -> None:
        """SQLite has no server to stop, so an outsider holds its lock instead."""
        if postgres := self.stack.postgres:
            postgres.stop(self.chance.choice([signal.SIGINT, signal.SIGQUIT]))
            self.lasting()
            postgres.start()
            return
        with closing(sqlite3.connect(self.stack.servers[0].data / "loomworks.sqlite3", timeout=60)) as outsider:
            outsider.execute("BEGIN EXCLUSIVE")
            self.lasting()

    def kill_machine(self) -> None:
        server = self.chance.choice(self.stack.servers)
        server.process.send_signal(signal.SIGSTOP)  # Or it would restart what dies first.
        _kill_child(server, "loomworks.server.child")
        server.process.kill()
        server.process.wait()
        time.sleep(0.5)
        server.__enter__()

    def deliver_twice(self) -> None:
        self.stack.servers[0].manage("shell", "--no-imports", "-c", SEND_TWICE)

    def refuse_file_writes(self) -> None:
        (flag := self.stack.folder / REFUSING_FLAG).touch()
        wait_for("write to refuse", flag.read_text)
        self.lasting()
        flag.unlink()

    def hang_model(self) -> None:
        model = self.stack.model
        earlier = model.hung_calls
        model.answering.clear()
        wait_for("model call to hang", lambda: model.hung_calls > earlier)
        time.sleep(int(LEASE_SECONDS) + 2)  # Longer than a lease, which the worker must keep renewing.
        model.answering.set()


Fault = Callable[[Drill], None]
FAULTS: tuple[Fault, ...] = (
    Drill.kill_web_server,
    Drill.kill_worker_in_mid_render,
    Drill.kill_background_worker,
    Drill.kill_broker,
    Drill.stop_database,
    Drill.kill_machine,
    Drill.deliver_twice,
    Drill.refuse_file_writes,
    Drill.hang_model,
)


def run_drill(
    *, stack_name: str, folder: Path, faults: int, seed: int, kinds: Sequence[Fault] = FAULTS
) -> tuple[list[str], str]:
    """What went wrong, and a summary. Faults come in shuffled rounds, so each kind has its share."""
    chance = random.Random(seed)
    plan = [fault for _ in range(faults // len(kinds) + 1) for fault in chance.sample(kinds, len(kinds))][:faults]
    with running(stack_name, folder, LOOMWORKS_LEASE_SECONDS=LEASE_SECONDS) as stack:
        drill = Drill(stack, traffic := new_traffic(stack.doors(stack.servers[0].person()), folder), chance)
        with traffic.flowing():
            for fault in plan:
                time.sleep(chance.uniform(0.2, 1))
                fault(drill)
                drill.done[fault.__name__] += 1
                for server in stack.servers:
                    wait_for("recovery", server.health)
                print(f"{time.strftime('%X')} {drill.done.total()} of {faults}: {fault.__name__}", file=sys.stderr)
        retried = settle(traffic)
        summary = (
            f"{stack_name}: {drill.done.total()} faults, "
            f"{stack.model.hung_calls} model calls hung. Acknowledged: {len(traffic.held)} notes, "
            f"{len(traffic.saved)} commits, {len(traffic.uploads)} uploads, {len(traffic.confirmed)} confirmations, "
            f"{len(traffic.checks)} checks, {len(traffic.erased)} erasures, {traffic.synced.completed} syncs. "
            f"Failed visibly and retried: {dict(retried)}. Requests that failed meanwhile: {dict(traffic.errors)}."
        )
        return list(audit(stack, traffic)), summary


def _kill_child(server: Server, word: str) -> None:
    """kill -9 those of this server's own children whose command has the word, with their children."""
    pid = server.process.pid
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        with suppress(OSError):
            if word in Path(f"/proc/{child}/cmdline").read_text().split("\0"):
                os.killpg(int(child), signal.SIGKILL)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stack", choices=STACKS, default=STACKS[0])
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the data and the logs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="loomworks-drill-") as scratch:
        folder = args.keep or Path(scratch)
        problems, summary = run_drill(stack_name=args.stack, folder=folder, faults=args.faults, seed=args.seed)
    print(summary, *problems or ["Nothing was lost, doubled or stuck, and the record is whole."], sep="\n")
    sys.exit(bool(problems))


if __name__ == "__main__":
    main()
