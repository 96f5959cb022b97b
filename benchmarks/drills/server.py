"""Starts a real installation on loopback, and talks to it over HTTP."""

import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self, TypeVar
from uuid import uuid4

ROOT = Path(__file__).resolve().parents[2]
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))
OUR_VARIABLES = ("ANTHROPIC_", "LOOMWORKS_", "DATABASE_URL", "REDIS_URL", "DJANGO_")
MAKE_PEOPLE = """
from loomworks.accounts.tokens import issue_personal_token
from loomworks.teams.creation import create_person
for name in {names!r}:
    person = create_person(username=name, password={password!r}, staff={staff})
    print(issue_personal_token(person=person, name="drill", can_decide=True)[1])
"""
Found = TypeVar("Found")


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def wait_for(what: str, probe: Callable[[], Found | None], seconds: float = 180) -> Found:
    deadline = time.monotonic() + seconds
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"No {what} after {seconds:.0f} s.")
        time.sleep(0.2)
    return found


def api_path(project: str, tail: str = "") -> str:
    return f"/api/v1/engagements/{project}{tail}"


class Refused(RuntimeError):
    def __init__(self, path: str, status: int, body: bytes) -> None:
        super().__init__(f"{path} gave {status}: {body[:300]!r}")
        self.status = status


@dataclass
class Client:
    url: str
    token: str
    name: str = ""

    def send(self, path: str, body: Any = None, **headers: str) -> tuple[int, bytes]:
        """GET, or POST when there is a body."""
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json", **headers}
        try:
            with DIRECT.open(urllib.request.Request(self.url + path, data, headers), timeout=120) as reply:
                return reply.status, reply.read()
        except urllib.error.HTTPError as refusal:
            return refusal.code, refusal.read()

    def call(self, path: str, body: Any = None, **headers: str) -> Any:
        status, raw = self.send(path, body, **headers)
        if status >= 300:
            raise Refused(path, status, raw)
        return json.loads(raw) if raw else None

    def every(self, path: str) -> list[Any]:
        page = self.call(path)
        return page["results"] + (self.every(page["next"].removeprefix(self.url)) if page["next"] else [])

    def project(self, name: str = "Harbour Festival") -> str:
        """A new project's id."""
        return self.call("/api/v1/engagements", {"name": name})["id"]

    def save(self, project: str, texts: Sequence[str], source: str = "notes") -> list[Any]:
        path = api_path(project, "/assertions")
        held = self.call(f"{path}/batch", {"source": source, "notes": [{"content": text} for text in texts]})["results"]
        return self.call(
            f"{path}/commit", {"items": [{"id": note["id"], "version": note["version"]} for note in held]}
        )["results"]

    def upload(self, project: str, name: str, content: bytes) -> Any:
        edge = uuid4().hex
        head = f'--{edge}\r\nContent-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n'
        body = head.encode() + content + f"\r\n--{edge}--\r\n".encode()
        kind = {"Content-Type": f"multipart/form-data; boundary={edge}"}
        return self.call(api_path(project, "/uploads"), body, **kind)

    def settled(self, path: str, *states: str) -> Any:
        """The thing at `path`, once it is in one of these states."""

        def probe() -> Any:
            found = self.call(path)
            if found["state"] == "failed" and "failed" not in states:
                raise RuntimeError(f"{path} failed: {found}")
            return found if found["state"] in states else None

        return wait_for(f"state {states} at {path}", probe)


class Server:
    """`loomworks run` on a scratch folder. Keyword arguments are environment variables."""

    def __init__(self, folder: Path, command: Sequence[str] = (), **variables: str) -> None:
        self.command = list(command) or [sys.executable, str(ROOT / "manage.py")]
        self.data, self.log, self.port = folder / "data", folder / "server.log", free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(OUR_VARIABLES)}
        self.environment |= {"LOOMWORKS_DATA": str(self.data), "LOOMWORKS_RATE_LIMITS": "off", **variables}
        folder.mkdir(parents=True, exist_ok=True)

    def __enter__(self) -> Self:
        with self.log.open("ab") as log:
            command = [*self.command, "run", "--port", str(self.port)]
            self.process = subprocess.Popen(command, env=self.environment, cwd=self.log.parent, stdout=log, stderr=log)
        try:
            wait_for("server", lambda: self.process.poll() is not None or self.health() is not None)
            if self.process.poll() is not None:
                raise RuntimeError(f"The server ended:\n{self.log.read_text()[-3000:]}")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        self.process.terminate()
        self.process.wait(30)

    def health(self) -> dict[str, Any] | None:
        try:
            with DIRECT.open(f"{self.url}/healthz", timeout=10) as reply:
                return json.load(reply)
        except OSError:
            return None

    def first_visit_link(self) -> str:
        return wait_for("one-time link", lambda: re.search(r"one-time link: (\S+)", self.log.read_text()))[1]

    def manage(self, *words: str) -> str:
        done = subprocess.run(
            [*self.command, *words], env=self.environment, cwd=self.log.parent, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{words[0]} ended with {done.returncode}: {done.stdout[-500:]}{done.stderr[-2000:]}")
        return done.stdout

    def people(self, count: int, *, password: str | None = None, staff: bool = False) -> list[Client]:
        names = [f"person{uuid4().hex[:6]}" for _ in range(count)]
        script = MAKE_PEOPLE.format(names=names, password=password, staff=staff)
        tokens = self.manage("shell", "--no-imports", "-c", script).split()[-count:]
        return [Client(self.url, token, name) for token, name in zip(tokens, names, strict=True)]

    def person(self, *, password: str | None = None, staff: bool = False) -> Client:
        return self.people(1, password=password, staff=staff)[0]
