"""Migrating takes longer than most tests, so it is done once for each state of the migrations."""

import hashlib
import shutil
import tempfile
from functools import cache
from pathlib import Path

from filelock import FileLock

from benchmarks.drills.server import ROOT, Server

PACKAGES = ("companion", "delegation", "loomworks", "rooms")
CACHE = ROOT / ".pytest_cache" / "databases"
DATABASE = "loomworks.sqlite3"


@cache
def migrated_database():
    inputs = [file for package in PACKAGES for file in sorted((ROOT / package).glob("**/migrations/*.py"))]
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in [*inputs, ROOT / "requirements.txt"]))
    database = CACHE / f"{digest.hexdigest()[:16]}.sqlite3"
    CACHE.mkdir(parents=True, exist_ok=True)
    with FileLock(CACHE / "lock"), tempfile.TemporaryDirectory() as folder:
        if not database.exists():
            installation = Server(Path(folder))
            installation.manage("migrate", "--skip-checks")
            shutil.copy(installation.data / DATABASE, CACHE / "unfinished")
            (CACHE / "unfinished").rename(database)
    return database


def migrated(server):
    """The same server, with a database that needs no migrating."""
    server.data.mkdir(parents=True, exist_ok=True)
    shutil.copy(migrated_database(), server.data / DATABASE)
    return server


def manage_all(installation, *commands):
    """Runs commands in one process, since starting one costs more than most of them do. Gives the last line printed."""
    script = f"from django.core.management import call_command\nfor words in {commands!r}: call_command(*words)"
    return installation.manage("shell", "--no-imports", "-c", script).splitlines()[-1]
