"""One round of syncing: list, compare, send, and wait until it has all been read."""

import hashlib
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from loomworks.sync.connection import Connection, Refused, Unavailable
from loomworks.sync.reasons import Reason
from loomworks.sync.scan import LocalFile, Scan, content_of, place_of, plain_name, wait_to_settle
from loomworks.sync.terminal import Terminal
from loomworks.text import counted

BATCH_FILES = 20
BATCH_BYTES = 4 * 2**20
OTHER_KINDS_REPORTED = 200
NAME_LIMIT = 90
Batch = dict[str, bytes]


@dataclass
class Syncer:
    folder: Path
    connection: Connection
    terminal: Terminal
    name: str = ""
    dry_run: bool = False
    allow_deletions: bool = False
    patience: float = 600  # Seconds in which the server must read another file.
    checksums: dict[LocalFile, str] = field(default_factory=dict)  # So that a watch reads only what changed.
    named_before: set[tuple[str, Reason]] = field(default_factory=set)

    def sync(self, scan: Scan) -> list[str]:
        """Gives what went wrong, of the kind that a person should look into."""
        wait_to_settle(scan)
        found = self.connection.call("POST", "folders/compare", json=self._listing(scan))
        self._tell_differences(found)
        faults = []
        if found["withheld"]:
            faults.append(
                f"Missing from the folder: {counted(len(found['withheld']), 'file')}. Is its drive connected? None "
                "was taken as deleted. If they really were deleted, run once with --allow-deletions."
            )
        if found["folder_id"] and not self.dry_run:
            faults += self._deliver(scan, found)
        elif self.dry_run:
            self.terminal.say("This was a dry run: nothing was sent or changed.")
        else:
            self.terminal.say("The folder has no documents to send.")
        self._tell_left_out(scan)
        closed = (path for path, reason in scan.left_out.items() if reason == Reason.NO_ACCESS)
        return faults + [f"{path}: {Reason.NO_ACCESS.value}." for path in closed]

    def _listing(self, scan: Scan) -> dict[str, Any]:
        known, self.checksums = self.checksums, {}
        with self.terminal.bar("Looking", len(scan.files)) as bar:
            for path, file in list(scan.files.items()):
                if file in known:
                    self.checksums[file] = known[file]
                elif (content := content_of(scan, path)) is not None:
                    self.checksums[file] = hashlib.sha256(content).hexdigest()
                bar.update()
        left_out = sorted(scan.left_out.items(), key=lambda each: list(Reason).index(each[1]))
        reported = sum(reason != Reason.OTHER_KIND for _, reason in left_out) + OTHER_KINDS_REPORTED
        return {
            "name": plain_name(self.name or self.folder.name)[:NAME_LIMIT].strip() or "Folder",
            "named": bool(self.name),
            "place": place_of(self.folder),
            "files": [
                {"path": path, "sha256": self.checksums[file], "size": file.size} for path, file in scan.files.items()
            ],
            "left_out": [{"path": path, "kind": reason.name.lower()} for path, reason in left_out[:reported]],
            "allow_deletions": self.allow_deletions,
            "dry_run": self.dry_run,
        }

    def _deliver(self, scan: Scan, found: dict[str, Any]) -> list[str]:
        route, due = f"folders/{found['folder_id']}", sorted(found["new"] + found["changed"])
        faults = []
        with self.terminal.bar("Sending", len(due)) as bar:
            for batch in _batches(scan, due):
                faults += self._send(route, batch)
                bar.update(len(batch))
        status = self._wait(route, self.connection.call("POST", f"{route}/finish"))
        sent = set(due) & scan.files.keys()
        # A file that is itself at fault fails the run that sent it, and no later one.
        faults += [file["error"] for file in status["unread"] if file["path"] in sent]
        earlier = [file["path"] for file in status["unread"] if file["path"] not in sent]
        self.terminal.name("Sent before, and could not be read", earlier)
        if sent and status["summary"]:
            self.terminal.say(status["summary"])
        if found["missing"] and status["offered"]:
            self.terminal.say(f"The inbox asks about the saved notes of {counted(status['offered'], 'deleted file')}.")
        if sent or found["missing"] or found["renamed"]:
            self.terminal.say(f"See {self.connection.address}/projects/{self.connection.project}/{route}")
        else:
            self.terminal.say(f"Nothing to send: {counted(found['unchanged'], 'file')} unchanged.")
        return faults

    def _send(self, route: str, batch: Batch) -> list[str]:
        files = [("file", ("file", content)) for content in batch.values()]
        data = {"place": place_of(self.folder), "path": list(batch)}
        try:
            refused = self.connection.call("POST", f"{route}/send", data=data, files=files)["refused"]
        except Refused as refusal:
            if refusal.status != 413:
                raise
            if len(batch) == 1:  # A proxy in front of the server may take less than the server does.
                return [f"{path}: the server, or a proxy before it, refused it as too large." for path in batch]
            return [fault for path, content in batch.items() for fault in self._send(route, {path: content})]
        return [f"{each['path']}: {each['error']}" for each in refused]

    def _wait(self, route: str, status: dict[str, Any]) -> dict[str, Any]:
        pause, moved_at = 0.1, time.monotonic()
        with self.terminal.bar("Reading", status["reading"]) as bar:
            while status["is_busy"]:
                if time.monotonic() - moved_at > self.patience:
                    raise Unavailable(
                        f"The server has the files, but has read none for {self.patience:g} s. Is its worker running?"
                    )
                time.sleep(pause := min(pause * 1.5, 2))
                before, status = status["reading"], self.connection.call("GET", route)
                if status["reading"] < before:
                    bar.update(before - status["reading"])
                    moved_at = time.monotonic()
        return status

    def _tell_differences(self, found: dict[str, Any]) -> None:
        self.terminal.name("New", found["new"])
        self.terminal.name("Changed", found["changed"])
        self.terminal.name("Renamed", [f"{each['old']} -> {each['new']}" for each in found["renamed"]])
        self.terminal.name("Gone", found["missing"])
        self.terminal.name("Only in other copies of this folder, and left alone", found["elsewhere"])
        self.terminal.name("Not sent since an erasure, until an Operator allows it", found["erased"])

    def _tell_left_out(self, scan: Scan) -> None:
        fresh = sorted(path for path, reason in scan.left_out.items() if (path, reason) not in self.named_before)
        self.named_before = set(scan.left_out.items())
        for reason in Reason:
            if reason != Reason.NO_ACCESS:
                self.terminal.name(f"Left out ({reason.value})", [p for p in fresh if scan.left_out[p] == reason])


def _batches(scan: Scan, paths: list[str]) -> Iterator[Batch]:
    batch: Batch = {}
    for path in paths:
        if batch and (len(batch) == BATCH_FILES or sum(map(len, batch.values())) + scan.files[path].size > BATCH_BYTES):
            yield batch
            batch = {}
        if (content := content_of(scan, path)) is not None:
            batch[path] = content
    if batch:
        yield batch
