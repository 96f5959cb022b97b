"""Many clients at once, on loopback; then whether a hung model starves pages, or a long import starves renders."""

import argparse
import random
import re
import statistics
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from http.cookiejar import CookieJar
from itertools import cycle
from pathlib import Path

from benchmarks.corpus import synthetic_notes
from benchmarks.drills.server import Client, Refused, api_path, wait_for
from benchmarks.drills.stack import STACKS, Stack, running
from benchmarks.drills.synced import SyncedFolder
from benchmarks.drills.traffic import confirm, documents_project, draft, produced, save_and_erase
from benchmarks.measure import print_table

PASSWORD = "a password for the load"
PEOPLE = 4
NOTES = [note.content for note in synthetic_notes(1000)]
IMPORTED_NOTES = 10_000
BUSY = ("queued", "running")


@dataclass
class Visitor:
    client: Client
    project: str
    cookie: str
    chance: random.Random
    synced: SyncedFolder

    def words(self) -> str:
        return " ".join(self.chance.choice(NOTES).split()[:6])

    def open_page(self) -> None:
        room = self.chance.choice(["memory", "decisions", "manifestation", "shaping", "rendering"])
        status, page = self.client.send(path := f"/projects/{self.project}/{room}", Cookie=self.cookie)
        if status != 200 or b'name="password"' in page:
            raise Refused(path, status, page)

    def list_notes(self) -> None:
        self.client.call(api_path(self.project, "/assertions?state=committed&limit=50"))

    def search(self) -> None:
        self.client.call(api_path(self.project, f"/search?q={urllib.parse.quote(self.words())}"))

    def add_and_commit(self) -> None:
        path = api_path(self.project, "/assertions")
        note = self.client.call(path, {"content": f"{self.words()}, item {self.chance.randrange(10**9)}."})
        self.client.call(f"{path}/{note['id']}/commit", {"version": note["version"]})

    def chat(self) -> None:
        message = self.chance.choice([f"What do we know about {self.words()}?", f"Note that {self.words()}."])
        self.client.call("/operator/converse", {"engagement_id": self.project, "message": message})

    def check_text(self) -> None:
        self.client.call(api_path(self.project, "/checks"), {"text": self.chance.choice(NOTES)})

    def erase_secret(self) -> None:
        save_and_erase(self.client, self.project)

    def sync_folder(self) -> None:
        self.synced.change(self.chance.randrange(10**9))
        self.synced.sync(self.client)


MIX = {
    Visitor.open_page: 24,
    Visitor.list_notes: 14,
    Visitor.search: 19,
    Visitor.add_and_commit: 24,
    Visitor.chat: 14,
    Visitor.check_text: 3,
    Visitor.erase_secret: 1,
    Visitor.sync_folder: 1,
}
READS = (Visitor.open_page, Visitor.list_notes, Visitor.search)


def visitors(stack: Stack, count: int, notes: list[str] = NOTES) -> list[Visitor]:
    """Several clients share each project, so that they contend for its lock."""
    people = [_person_with_project(stack, notes) for _ in range(PEOPLE)]
    seats = cycle([(doors[n], project, cookie) for n in range(len(stack.servers)) for doors, project, cookie in people])
    return [
        Visitor(client, project, cookie, random.Random(n), SyncedFolder(stack.folder / f"synced-{n}", project))
        for n, (client, project, cookie) in zip(range(count), seats, strict=False)
    ]


def _person_with_project(stack: Stack, notes: list[str]) -> tuple[list[Client], str, str]:
    client = stack.servers[0].person(password=PASSWORD)
    client.save(project := client.project(), notes)
    wait_for("index", lambda: client.call(api_path(project, "/search?q=index"))["pending"] == 0, 600)
    wait_for("checks", lambda: not any(client.every(api_path(project, f"/jobs?state={each}")) for each in BUSY), 600)
    return stack.doors(client), project, _session_cookie(client)


def mixed_load(stack: Stack, crowd: list[Visitor], *, seconds: float) -> int:
    """Gives the number of failed operations."""
    times: dict[str, list[float]] = defaultdict(list)
    failures: Counter[str] = Counter()
    deadline = time.monotonic() + seconds

    def keep_going(visitor: Visitor) -> None:
        while time.monotonic() < deadline:
            (act,) = visitor.chance.choices(list(MIX), list(MIX.values()))
            try:
                times[act.__name__].append(_timed(partial(act, visitor)))
            except (RuntimeError, OSError) as error:
                failures[f"{act.__name__}: {getattr(error, 'status', type(error).__name__)}"] += 1

    with ThreadPoolExecutor(len(crowd)) as pool:
        list(pool.map(keep_going, crowd))
    rows = [(name, len(ms), round(statistics.median(ms)), round(_p95(ms))) for name, ms in sorted(times.items())]
    print_table(("Operation", "Count", "Median ms", "p95 ms"), rows)
    reading = statistics.median(ms for act in READS for ms in times[act.__name__])
    print(f"Adding and saving takes {statistics.median(times['add_and_commit']) / reading:.1f} times a read.")
    database_errors = sum(server.log.read_text().count("OperationalError") for server in stack.servers)
    print(f"{sum(map(len, times.values())) / seconds:.0f} operations a second; failed: {dict(failures)}")
    print(f"Database errors in the servers' logs, 'database is locked' among them: {database_errors}")
    return failures.total() + database_errors


def hung_model(stack: Stack, *, clients: int) -> None:
    reader, *talkers = visitors(stack, clients + 1, NOTES[:100])

    def page_time() -> float:
        return statistics.median(_timed(reader.open_page) for _ in range(40))

    with ThreadPoolExecutor(clients) as pool:
        list(pool.map(Visitor.chat, talkers))
        idle = page_time()
        stack.model.answering.clear()
        question = {"message": "Who looks after the deliveries, and since when?"}
        turns = [
            pool.submit(each.client.call, "/operator/converse", question | {"engagement_id": each.project})
            for each in talkers
        ]
        time.sleep(2)
        busy, waiting = page_time(), sum(not turn.done() for turn in turns)
        stack.model.answering.set()
    answered = sum(bool(turn.result()["companion_message"]) for turn in turns)
    print(f"A page took {busy:.0f} ms with {waiting} turns hung on the model; {idle:.0f} ms idle ({busy / idle:.1f}x).")
    print(f"{answered} of {clients} turns were answered.")


def long_import(stack: Stack) -> None:
    client = stack.servers[0].person()
    project, library = documents_project(client), client.project("Library")

    def render_time() -> float:
        shape = draft(client, project)
        return _timed(partial(confirm, client, project, shape)) + _timed(partial(produced, client, project, shape))

    idle = statistics.median(render_time() for _ in range(5))
    text = "\n\n".join(note.content for note in synthetic_notes(IMPORTED_NOTES)).encode()
    for n in range(4):
        client.upload(library, f"volume-{n}.txt", text + f"\n\nThe end of volume {n}.".encode())
    busy = statistics.median(render_time() for _ in range(3))
    reading = sum(upload["state"] == "processing" for upload in client.every(api_path(library, "/uploads")))
    print(f"A render took {busy:.0f} ms with {reading} long files being read; {idle:.0f} ms idle ({busy / idle:.1f}x).")


def _timed(act: Callable[[], object]) -> float:
    start = time.perf_counter()
    act()
    return (time.perf_counter() - start) * 1000


def _p95(values: list[float]) -> float:
    return sorted(values)[int(len(values) * 0.95)]


def _session_cookie(client: Client) -> str:
    jar = CookieJar()
    browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor(jar))
    page = browser.open(f"{client.url}/sign-in").read().decode()
    token = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', page)[0]
    form = {"username": client.name, "password": PASSWORD, "csrfmiddlewaretoken": token}
    browser.open(f"{client.url}/sign-in", urllib.parse.urlencode(form).encode()).close()
    return "; ".join(f"{cookie.name}={cookie.value}" for cookie in jar)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stack", choices=STACKS, default=STACKS[0])
    parser.add_argument("--clients", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=120)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="loomworks-load-") as scratch:
        with running(args.stack, Path(scratch) / "mixed", keyed=False) as stack:
            failures = mixed_load(stack, visitors(stack, args.clients), seconds=args.seconds)
            stack.servers[0].manage("verify")
        with running(args.stack, Path(scratch) / "starving") as stack:
            hung_model(stack, clients=args.clients)
            long_import(stack)
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
