"""A stream of writes and confirmations that remembers what the server acknowledged."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.client import HTTPException
from itertools import count, cycle
from pathlib import Path
from typing import Any
from uuid import uuid4

from benchmarks.drills.server import Client, Refused, api_path, wait_for
from benchmarks.drills.synced import SyncedFolder

NOTES_PER_DOCUMENT = 40
PARAGRAPHS_PER_FILE = 5
PAUSE_SECONDS = 1.5
LONGER_PAUSE_SECONDS = 30  # After the acts that take a second of CPU.
DECIDED = "We agreed that"
SENTENCES_FOR_A_JOB = 21


@dataclass
class Traffic:
    doors: list[Client]
    notes_project: str
    documents_project: str
    synced: SyncedFolder
    held: dict[str, str] = field(default_factory=dict)
    saved: set[str] = field(default_factory=set)
    uploads: set[str] = field(default_factory=set)
    confirmed: set[str] = field(default_factory=set)
    checks: set[str] = field(default_factory=set)
    erased: dict[str, str] = field(default_factory=dict)  # A note's id, and its secret.
    errors: Counter[str] = field(default_factory=Counter)

    def write_note(self, client: Client, n: int) -> None:
        path, content = api_path(self.notes_project, "/assertions"), f"{DECIDED} stall {n} pays {n * 7} euros."
        note = client.call(path, {"content": content})
        self.held[note["id"]] = content
        client.call(f"{path}/{note['id']}/commit", {"version": note["version"]})
        self.saved.add(note["id"])

    def upload_and_ask(self, client: Client, n: int) -> None:
        text = "\n\n".join(f"Berth {n}-{part} takes one boat." for part in range(PARAGRAPHS_PER_FILE))
        self.uploads.add(client.upload(self.notes_project, f"berths-{n}.txt", text.encode())["id"])
        client.call("/operator/converse", {"engagement_id": self.notes_project, "message": f"What does stall {n} pay?"})
        time.sleep(1)

    def check_text(self, client: Client, n: int) -> None:
        """Not among the notes, since an erasure takes all of its project's stored checks."""
        text = " ".join(f"Gate {gate} opens at {n % 12 + 1} o'clock." for gate in range(SENTENCES_FOR_A_JOB))
        self.checks.add(client.call(api_path(self.documents_project, "/checks"), {"text": text})["id"])

    def erase_secret(self, client: Client, n: int) -> None:
        note_id, secret = save_and_erase(client, self.notes_project)
        self.erased[note_id] = secret

    def sync_folder(self, client: Client, n: int) -> None:
        self.synced.change(n)
        self.synced.sync(client)

    def confirm_document(self, client: Client, n: int) -> None:
        shape = draft(client, self.documents_project)
        for _ in range(2):  # A person who saw no reply presses the button again.
            confirm(client, self.documents_project, shape)
            self.confirmed.add(shape["id"])

    @contextmanager
    def flowing(self) -> Iterator[None]:
        stopping, numbers = threading.Event(), count(1)

        def repeat(act: Callable[[Client, int], None], pause: float) -> None:
            for client in cycle(self.doors):
                try:
                    act(client, next(numbers))
                except Refused as refusal:
                    self.errors[str(refusal.status)] += 1
                except (OSError, HTTPException, RuntimeError) as error:
                    self.errors[type(error).__name__] += 1
                if stopping.wait(pause):
                    return

        acts = (self.write_note, self.write_note, self.upload_and_ask, self.confirm_document)
        threads = [threading.Thread(target=repeat, args=[act, PAUSE_SECONDS]) for act in acts]
        acts_of_weight = (self.check_text, self.erase_secret, self.sync_folder)
        threads += [threading.Thread(target=repeat, args=[act, LONGER_PAUSE_SECONDS]) for act in acts_of_weight]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stopping.set()
            for thread in threads:
                thread.join()


def new_traffic(doors: list[Client], folder: Path) -> Traffic:
    synced = SyncedFolder(folder / "synced", doors[0].project("Synced"))
    return Traffic(doors, doors[0].project("Notes"), documents_project(doors[0]), synced)


def save_and_erase(client: Client, project: str) -> tuple[str, str]:
    """A secret is saved, repeated in a held note, and erased. Gives the saved note's id, and the secret."""
    path, secret = api_path(project, "/assertions"), f"sk_live_51{uuid4().hex[:16]}"
    (note,) = client.save(project, [f"The till's key is {secret}."], source="keys")
    client.call(path, {"content": f"Replace {secret} before the fair."})
    client.call(f"{path}/{note['id']}/erase", {"confirmation": f"erase #{note['display_number']}", "reason": "A key."})
    return note["id"], secret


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
