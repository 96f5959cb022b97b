"""A PostgreSQL and a Redis of our own, on loopback, for tests and drills."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Self
from uuid import uuid4

import psycopg

from benchmarks.drills.server import free_port, wait_for


def postgres_programs() -> Path | None:
    """Debian keeps the server's programs off the PATH."""
    on_path = shutil.which("initdb")
    found = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or ([Path(on_path).resolve()] if on_path else [])
    return found[-1].parent if found else None


class Service:
    """A server process that can be killed and started again on the same port and folder."""

    process: subprocess.Popen[bytes]

    def __init__(self) -> None:
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="loomworks-service-")), free_port()
        self.options: dict[str, Any] = {"cwd": self.folder, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}

    def command(self) -> list[str]:
        raise NotImplementedError

    def is_ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def start(self) -> None:
        self.process = subprocess.Popen(self.command(), **self.options)
        wait_for(type(self).__name__, self.is_ready, 60)

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        self.process.send_signal(how)
        self.process.wait(60)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *error: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)


class Redis(Service):
    @property
    def url(self) -> str:
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self) -> list[str]:
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class Postgres(Service):
    def __init__(self, *, durable: bool = True) -> None:
        super().__init__()
        self.durable = durable
        self.programs = postgres_programs() or Path()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            shutil.chown(self.folder, "nobody")
            self.options["user"] = "nobody"
        flags = ["--username=loomworks", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        subprocess.run([str(self.programs / "initdb"), "-D", "cluster", *flags], check=True, **self.options)

    def url(self, database: str = "postgres") -> str:
        return f"postgres://loomworks@127.0.0.1:{self.port}/{database}"

    def new_database(self) -> str:
        name = f"loomworks_{uuid4().hex[:8]}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def command(self) -> list[str]:
        place = ["-D", "cluster", "-h", "127.0.0.1", "-p", str(self.port), "-k", "", "-N", "200"]
        return [str(self.programs / "postgres"), *place, *([] if self.durable else ["-F"])]

    def is_ready(self) -> bool:
        try:
            psycopg.connect(self.url(), connect_timeout=2).close()
        except psycopg.OperationalError:
            return False
        return True


if __name__ == "__main__":  # Runs a command with TEST_DATABASE_URL naming a scratch PostgreSQL.
    with Postgres(durable=False) as postgres:
        sys.exit(subprocess.run(sys.argv[1:], env={**os.environ, "TEST_DATABASE_URL": postgres.url()}).returncode)
