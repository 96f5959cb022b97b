"""The command's arguments, its exit codes, and `--watch`."""

import os
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from contextlib import suppress
from enum import IntEnum
from pathlib import Path
from uuid import UUID

import httpx2

from loomworks.addresses import is_loopback
from loomworks.sync.connection import Connection, Refused, Unavailable
from loomworks.sync.rounds import Syncer
from loomworks.sync.scan import Scan, scan_folder
from loomworks.sync.terminal import Terminal

ABOUT = "Send a folder's new and changed files to a project, with the token in LOOMWORKS_TOKEN."
# A watch asks the server this often even if nothing changed here, and does not wait longer for a lull.
LONGEST_REST = 600


class Exit(IntEnum):
    IN_STEP = 0
    NEEDS_A_LOOK = 1
    REFUSED = 2  # As argparse gives for a bad argument.
    TRY_LATER = 75  # EX_TEMPFAIL.
    INTERRUPTED = 130


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path)
    parser.add_argument("--url", type=_address, required=True, help="the server, as https://loomworks.example.org")
    parser.add_argument("--project", type=_project_id, required=True, help="the id in the project's address")
    parser.add_argument("--name", default="", help="what the project calls this folder, wherever it is synced from")
    how = parser.add_mutually_exclusive_group()
    how.add_argument("--watch", action="store_true", help="keep going, and sync whenever the folder changes")
    how.add_argument("--dry-run", action="store_true", help="say what would be sent, and change nothing")
    parser.add_argument("--allow-deletions", action="store_true", help="believe it when most files are missing")
    parser.add_argument("--interval", type=_seconds, default=5, help="seconds between looks in a watch (default 5)")
    parser.add_argument("--timeout", type=_seconds, default=600, help="seconds to wait for the next file to be read")
    parser.add_argument("--quiet", action="store_true", help="print only what went wrong")


def main(arguments: Sequence[str]) -> Exit:
    parser = ArgumentParser(prog="loomworks sync", description=ABOUT)
    add_arguments(parser)
    return run(parser.parse_args(arguments))


def run(options: Namespace) -> Exit:
    terminal = Terminal(quiet=options.quiet, names_all=options.dry_run)
    token = os.environ.get("LOOMWORKS_TOKEN", "").strip()
    if not (token and token.isascii() and token.isprintable()):
        terminal.warn("Put a token in LOOMWORKS_TOKEN. Make one under Settings, API tokens: it need not decide.")
        return Exit.REFUSED
    if options.url.scheme == "http" and not is_loopback(options.url.host):
        terminal.note("This address is not https, so the token and the files travel unencrypted.")
    connection = Connection(options.url, options.project, token, say=terminal.note)
    folder = options.folder.expanduser().resolve()
    syncer = Syncer(
        folder, connection, terminal, options.name, options.dry_run, options.allow_deletions, options.timeout
    )
    try:
        with connection.client:
            outcome, scan = _once(syncer)
            return _watch(syncer, outcome, scan, options.interval) if options.watch else outcome
    except KeyboardInterrupt:
        return Exit.IN_STEP if options.watch else Exit.INTERRUPTED


def _once(syncer: Syncer) -> tuple[Exit, Scan | None]:
    try:
        scan = scan_folder(syncer.folder)
    except OSError as error:
        syncer.terminal.warn(
            f"{error.filename or syncer.folder} cannot be read: {error.strerror}. Nothing was changed."
        )
        return Exit.REFUSED, None
    try:
        faults = syncer.sync(scan)
    except (Refused, Unavailable) as error:
        syncer.terminal.warn(str(error))
        return Exit.REFUSED if isinstance(error, Refused) else Exit.TRY_LATER, scan
    for fault in faults:
        syncer.terminal.warn(fault)
    return Exit.NEEDS_A_LOOK if faults else Exit.IN_STEP, scan


def _watch(syncer: Syncer, outcome: Exit, synced: Scan | None, interval: float) -> Exit:
    """It looks rather than listens, since network and cloud drives send no notice of a change."""
    syncer.allow_deletions = False  # That was said of the folder as it stood, and not of a drive unplugged later.
    if outcome != Exit.REFUSED:
        syncer.terminal.note("Watching for changes. Press Ctrl-C to stop.")
    before, synced_at = synced, time.monotonic()
    while outcome != Exit.REFUSED:
        time.sleep(interval)
        with suppress(OSError):  # The drive may come back.
            now = scan_folder(syncer.folder)
            has_settled, before = now != synced and now == before, now
            if has_settled or outcome == Exit.TRY_LATER or time.monotonic() - synced_at > LONGEST_REST:
                outcome, synced = _once(syncer)
                outcome, synced_at = outcome if synced else Exit.TRY_LATER, time.monotonic()
    return outcome


def _address(text: str) -> httpx2.URL:
    with suppress(httpx2.InvalidURL):
        url = httpx2.URL(text)
        if url.scheme in ("http", "https") and url.host and not (url.userinfo or url.query or url.fragment):
            return url
    raise ArgumentTypeError("give the server's address alone, starting with https:// or http://")


def _project_id(text: str) -> UUID:
    try:
        return UUID(text)
    except ValueError:
        raise ArgumentTypeError("give the long id that follows /projects/ in the project's address") from None


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if 0 < (seconds := float(text)) < sys.maxsize:
            return seconds
    raise ArgumentTypeError("give a number of seconds above 0")
