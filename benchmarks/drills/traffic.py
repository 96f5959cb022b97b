"""A stream of writes and confirmations that remembers what the server acknowledged."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count, cycle
from typing import Any

from benchmarks.drills.server import Client, Refused, api_path, wait_for

NOTES_PER_DOCUMENT = 40
PARAGRAPHS_PER_FILE = 5
PAUSE_SECONDS = 0.5


@dataclass
class Traffic:
    doors: list[Client]
    notes_project: str
    documents_project: str
    held: dict[str, str] = field(default_factory=dict)
    saved: set[str] = field(default_factory=set)
    uploads: set[str] = field(default_factory=set)
    confirmed: set[str] = field(default_factory=set)
    errors: Counter[str] = field(default_factory=Counter)

    def write_note(self, client: Client, n: int) -> None:
        path, content = api_path(self.notes_project, "/assertions"), f"Stall {n} pays {n * 7} euros."
        note = client.call(path, {"content": content})
        self.held[note["id"]] = content
        client.call(f"{path}/{note['id']}/commit", {"version": note["version"]})
        self.saved.add(note["id"])

    def upload_and_ask(self, client: Client, n: int) -> None:
        text = "\n\n".join(f"Berth {n}-{part} takes one boat." for part in range(PARAGRAPHS_PER_FILE))
        self.uploads.add(client.upload(self.notes_project, f"berths-{n}.txt", text.encode())["id"])
        client.call("/operator/converse", {"engagement_id": self.notes_project, "message": f"What does stall {n} pay?"})
        time.sleep(1)

    def confirm_document(self, client: Client, n: int) -> None:
        shape = draft(client, self.documents_project)
        for _ in range(2):  # A person who saw no reply presses the button again.
            confirm(client, self.documents_project, shape)
            self.confirmed.add(shape["id"])

    @contextmanager
    def flowing(self) -> Iterator[None]:
        stopping, numbers = threading.Event(), count(1)

        def repeat(act: Callable[[Client, int], None]) -> None:
            for client in cycle(self.doors):
                if stopping.wait(PAUSE_SECONDS):
                    return
                try:
                    act(client, next(numbers))
                except Refused as refusal:
                    self.errors[str(refusal.status)] += 1
                except (OSError, HTTPException, RuntimeError) as error:
                    self.errors[type(error).__name__] += 1

        acts = (self.write_note, self.write_note, self.upload_and_ask, self.confirm_document)
        threads = [threading.Thread(target=repeat, args=[act]) for act in acts]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stopping.set()
            for thread in threads:
                thread.join()


def new_traffic(doors: list[Client]) -> Traffic:
    return Traffic(doors, doors[0].project("Notes"), documents_project(doors[0]))


def documents_project(client: Client) -> str:
    """A project with a snapshot to draft from."""
    project = client.project("Documents")
    client.save(project, [f"Gate {n} opens at {n % 12 + 1} o'clock." for n in range(NOTES_PER_DOCUMENT)])
    snapshot = client.call(api_path(project, "/manifestations"), {})
    client.settled(api_path(project, f"/manifestations/{snapshot['id']}"), "ready")
    return project


def draft(client: Client, project: str) -> Any:
    shape = client.call(api_path(project, "/shapes"), {"shape_type": "handbook"})
    return client.settled(api_path(project, f"/shapes/{shape['id']}"), "pending_confirmation")


def confirm(client: Client, project: str, shape: Any) -> None:
    client.call(
        api_path(project, f"/shapes/{shape['id']}/confirm"), {"version": shape["version"], "rationale": "Read."}
    )


def produced(client: Client, project: str, shape: Any) -> Any:
    def probe() -> Any:
        renders = client.every(api_path(project, "/renders"))
        return next((each for each in renders if (each["shape_id"], each["state"]) == (shape["id"], "produced")), None)

    return wait_for("artifact", probe)
