"""The two ways to run Loomworks, each with a stand-in for the model that can be made to hang."""

import json
import secrets
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from benchmarks.drills.server import Client, Server
from benchmarks.drills.services import Postgres, Redis

STACKS = ("embedded", "postgres")
LONGEST_HANG = 300


class StandInModel(ThreadingHTTPServer):
    """Answers every call with a refusal, so the product falls back; while `answering` is clear, it answers nothing."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Refuser)
        self.answering, self.hung_calls = threading.Event(), 0
        self.answering.set()


class _Refuser(BaseHTTPRequestHandler):
    server: StandInModel

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.hung_calls += not self.server.answering.is_set()
        self.server.answering.wait(LONGEST_HANG)
        reply = {"id": "msg", "type": "message", "role": "assistant", "model": "stand-in", "content": []}
        body = json.dumps(reply | {"stop_reason": "refusal", "usage": {"input_tokens": 1, "output_tokens": 0}}).encode()
        with suppress(OSError):
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *arguments: Any) -> None:
        pass


@dataclass
class Stack:
    folder: Path
    servers: list[Server]
    model: StandInModel
    postgres: Postgres | None
    redis: Redis | None

    def doors(self, client: Client) -> list[Client]:
        """The same person, at each machine."""
        return [Client(server.url, client.token, client.name) for server in self.servers]


@contextmanager
def running(name: str, folder: Path, *, keyed: bool = True, **variables: str) -> Iterator[Stack]:
    """`embedded` is one machine on SQLite. `postgres` is two, sharing only PostgreSQL, Redis and the file store."""
    with ExitStack() as parts:
        model = parts.enter_context(StandInModel())
        threading.Thread(target=model.serve_forever, daemon=True).start()
        parts.callback(model.shutdown)
        variables |= {
            "LOOMWORKS_STORAGE": "benchmarks.drills.store.RefusingStorage",
            "LOOMWORKS_STORAGE_OPTIONS": json.dumps({"location": str(folder / "store")}),
            "LOOMWORKS_SECRET_KEY": secrets.token_urlsafe(50),
            "ANTHROPIC_API_KEY": "stand-in" if keyed else "",
            "ANTHROPIC_BASE_URL": f"http://127.0.0.1:{model.server_port}",
        }
        postgres = redis = None
        if name == "postgres":
            postgres, redis = parts.enter_context(Postgres()), parts.enter_context(Redis())
            variables |= {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
            variables |= {"LOOMWORKS_WEB_PROCESSES": "1", "LOOMWORKS_WORKER_PROCESSES": "1"}
        machines = range(2 if postgres else 1)
        servers = [parts.enter_context(Server(folder / f"machine-{n}", (), **variables)) for n in machines]
        parts.callback(model.answering.set)
        yield Stack(folder, servers, model, postgres, redis)
