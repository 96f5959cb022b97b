"""A folder that keeps changing, and is sent by the real `sync` command."""

import os
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.drills.server import ROOT, Client, api_path

MOST_FILES = 12


@dataclass
class SyncedFolder:
    folder: Path
    project: str
    completed: int = 0

    def change(self, n: int) -> None:
        """Adds a file, until there are enough; then one of them gets a new last line."""
        self.folder.mkdir(exist_ok=True)
        files = sorted(self.folder.iterdir())
        file = self.folder / f"pitch-{n}.md" if len(files) < MOST_FILES else files[n % MOST_FILES]
        kept = [f"Row {row} of {file.stem} faces the harbour." for row in "ABC"]
        file.write_text("\n\n".join([*kept, f"The rent of {file.stem} is {n} euros."]))

    def sync(self, client: Client) -> None:
        command = [sys.executable, str(ROOT / "manage.py"), "sync", str(self.folder)]
        command += ["--url", client.url, "--project", self.project]
        environment = {**os.environ, "LOOMWORKS_TOKEN": client.token}
        done = subprocess.run(command, env=environment, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        if done.returncode:
            raise RuntimeError(f"sync ended with {done.returncode}: {(done.stdout + done.stderr)[-300:]}")
        self.completed += 1

    def problems(self, client: Client) -> Iterator[str]:
        """After one more sync, what is held is what the files say, once."""
        try:
            self.sync(client)
        except RuntimeError as error:
            yield str(error)
        lines = Counter(line for file in self.folder.iterdir() for line in file.read_text().split("\n\n"))
        notes = client.every(api_path(self.project, "/assertions?state=held&limit=1000"))
        held = Counter(note["content"] for note in notes)
        for line in (lines - held) + (held - lines):
            yield f"'{line}' is {lines[line]} times in the synced folder, and held {held[line]} times"
