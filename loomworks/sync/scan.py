"""List a folder's documents, with the checksum of each, and what is left out."""

import hashlib
import os
import re
import socket
import stat
import time
import unicodedata
from dataclasses import dataclass, field
from pathlib import Path

from loomworks.sync.ignores import Ignores
from loomworks.sync.reasons import Reason
from loomworks.sync.repositories import remote_of, repository_of

# The server would read source code as text, so only these are sent. A test holds them to the server's own.
DOCUMENTS = frozenset(
    {
        *(".txt", ".text", ".md", ".markdown", ".mdown", ".mdx", ".rst", ".rest", ".adoc", ".org"),
        *(".html", ".htm", ".xhtml", ".pdf", ".docx", ".docm", ".dotx", ".odt", ".rtf", ".pptx", ".odp"),
        *(".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson"),
        *(".eml", ".mbox", ".vtt", ".srt"),
    }
)
TO_CONVERT = (".doc", ".ppt", ".msg", ".xlsb", ".pages", ".numbers", ".gdoc", ".gsheet", ".gslides", ".paper")
OTHER_KINDS = {".zip": Reason.ZIP, **dict.fromkeys(TO_CONVERT, Reason.CONVERT)}
CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})
LARGEST_FILE = 25 * 2**20
LONGEST_PATH = 1_000
SETTLING_SECONDS = 1.0

ICLOUD_STUB = re.compile(r"\.(.+)\.icloud")
# Reading such a file would download it, or give nothing.
WINDOWS_PLACEHOLDER = stat.FILE_ATTRIBUTE_OFFLINE | 0x40000 | 0x400000  # Recall on open; on data access.
MACOS_DATALESS = 0x40000000
WINDOWS_JUNCTION = 0xA0000003


@dataclass(frozen=True)
class LocalFile:
    location: Path
    size: int
    stamp: tuple[int, int]  # When its content, and its record, last changed.

    @classmethod
    def at(cls, location: Path, found: os.stat_result) -> "LocalFile":
        return cls(location, found.st_size, (found.st_mtime_ns, found.st_ctime_ns))


@dataclass
class Scan:
    files: dict[str, LocalFile] = field(default_factory=dict)
    left_out: dict[str, Reason] = field(default_factory=dict)

    def leave_out(self, path: str, reason: Reason) -> None:
        self.files.pop(path, None)
        self.left_out[path] = reason


def scan_folder(folder: Path) -> Scan:
    """Opens no document. Raises OSError if the folder itself cannot be listed."""
    found = Scan()
    _walk(folder, "", Ignores.above(folder), found)
    return found


def _walk(folder: Path, prefix: str, ignores: Ignores, found: Scan) -> None:
    ignores = ignores.within(folder)
    for location in sorted(folder.iterdir()):
        stub = ICLOUD_STUB.fullmatch(location.name)
        name = plain_name(stub[1] if stub else location.name)
        if name.strip().startswith((".", "~$")) or name.lower() in CLUTTER:
            continue
        path = prefix + name
        try:
            about = location.lstat()
            is_folder = stat.S_ISDIR(about.st_mode)
            if any(ignores.match(each, is_folder=is_folder) for each in {location, folder / name}):
                continue
            if stat.S_ISLNK(about.st_mode) or getattr(about, "st_reparse_tag", 0) == WINDOWS_JUNCTION:
                found.left_out[path] = Reason.LINK
            elif len(path) > LONGEST_PATH or path in found.files:
                found.left_out[path[:LONGEST_PATH]] = Reason.NAME
            elif is_folder:
                _walk(location, f"{path}/", ignores, found)
            elif reason := _why_not(name, about, is_stub=bool(stub)):
                found.left_out[path] = reason
            else:
                found.files[path] = LocalFile.at(location, about)
        except FileNotFoundError:
            found.left_out[path[:LONGEST_PATH]] = Reason.UNSETTLED
        except OSError:
            found.left_out[path[:LONGEST_PATH]] = Reason.NO_ACCESS


def plain_name(name: str) -> str:
    """The same on every system: macOS stores an accent apart from its letter, and Linux allows any bytes."""
    return unicodedata.normalize("NFC", os.fsencode(name).decode(errors="replace"))


def _why_not(name: str, about: os.stat_result, *, is_stub: bool) -> Reason | None:
    suffix = Path(name).suffix.lower()
    if suffix not in DOCUMENTS or not stat.S_ISREG(about.st_mode):
        return OTHER_KINDS.get(suffix, Reason.OTHER_KIND)
    is_placeholder = getattr(about, "st_file_attributes", 0) & WINDOWS_PLACEHOLDER
    if is_stub or is_placeholder or getattr(about, "st_flags", 0) & MACOS_DATALESS:
        return Reason.ONLINE_ONLY
    if about.st_size > LARGEST_FILE:
        return Reason.TOO_LARGE
    return None if about.st_size else Reason.EMPTY


def wait_to_settle(scan: Scan) -> None:
    """If a file has only just changed, give its writer time to change it again, which `content_of` then notices."""
    ages = (time.time() - file.stamp[0] / 1e9 for file in scan.files.values())
    youngest = min((age for age in ages if age > -SETTLING_SECONDS), default=SETTLING_SECONDS)
    time.sleep(max(0, SETTLING_SECONDS - max(youngest, 0)))


def content_of(scan: Scan, path: str) -> bytes | None:
    """None, and the file is left out, unless it is as the scan found it."""
    file = scan.files[path]
    try:
        with file.location.open("rb") as opened:
            content = opened.read(file.size + 1)
            if len(content) == file.size and LocalFile.at(file.location, file.location.lstat()) == file:
                return content
        scan.leave_out(path, Reason.UNSETTLED)
    except OSError as error:
        scan.leave_out(path, Reason.UNSETTLED if isinstance(error, FileNotFoundError) else Reason.NO_ACCESS)
    return None


def place_of(folder: Path) -> str:
    """Stands for this copy of the folder. Every checkout of one repository is the same place."""
    top = repository_of(folder)
    remote = remote_of(top) if top else ""
    where = f"{remote}:{folder.relative_to(top).as_posix()}" if top and remote else f"{socket.gethostname()}:{folder}"
    return hashlib.sha256(os.fsencode(where)).hexdigest()[:16]
