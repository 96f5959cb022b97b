"""Folders and zips: their paths, their limits, and what is passed over. Pure: no database."""

import io
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress

from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.blocks import UnreadableFile
from rooms.memory.uploads.readers.formats import is_bundle
from rooms.memory.uploads.readers.wording import tidy

# docs/files.md lists the same figures.
FILES = 500
ZIP_BYTES = 100 * limits.MEGABYTE
UNPACKED_BYTES = 500 * limits.MEGABYTE
NAME_LIMIT = 255

CLUTTER = frozenset({"__macosx", "thumbs.db", "desktop.ini"})
# Python inflates the other methods a whole block at a time, however large, so their stated sizes are no ceiling.
BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ENCRYPTED, UTF8_NAME = 0x1, 0x800


def clean_path(path: str) -> str:
    """Only ever a label, and never a place on disk. A long one loses its outer folders."""
    parts = [tidy(part) for part in path.replace("\\", "/").split("/")]
    parts = [part for part in parts if part not in ("", ".", "..")]
    while len(parts) > 1 and len("/".join(parts)) > NAME_LIMIT:
        del parts[0]
    return "/".join(parts)


def is_hidden(path: str) -> bool:
    """What a file manager does not show: dot files, its own records, and Office's locks."""
    return any(part.startswith((".", "~$")) or part.lower() in CLUTTER for part in clean_path(path).split("/"))


def unpack(data: bytes) -> Iterator[tuple[str, bytes | UnreadableFile]]:
    """Each file's path, with its content or the reason why it has none. One is in memory at a time."""
    with zipfile.ZipFile(io.BytesIO(data)) as bundle:
        entries = [(_path(entry), entry) for entry in bundle.infolist() if _is_file(entry)]
        entries = sorted(((path, entry) for path, entry in entries if path and not is_hidden(path)), key=lambda e: e[0])
        if not entries:
            raise UnreadableFile("The zip has no files in it.")
        if len(entries) > FILES:
            raise UnreadableFile(f"The zip has {len(entries):,} files, and the limit is {FILES}. Send it in parts.")
        if sum(entry.file_size for _, entry in entries if entry.file_size <= limits.FILE_BYTES) > UNPACKED_BYTES:
            raise UnreadableFile(f"It unpacks to more than {UNPACKED_BYTES // limits.MEGABYTE} MB. Send it in parts.")
        for path, entry in entries:
            try:
                yield path, _content(bundle, entry)
            except UnreadableFile as error:
                yield path, error


def _is_file(entry: zipfile.ZipInfo) -> bool:
    return not (entry.filename.endswith(("/", "\\")) or stat.S_ISLNK(entry.external_attr >> 16))


def _path(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without saying so.
            name = name.encode("cp437").decode()
    return clean_path(name)


def _content(bundle: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    if entry.flag_bits & ENCRYPTED:
        raise UnreadableFile("It is encrypted with a password.")
    if entry.file_size > limits.FILE_BYTES:
        raise UnreadableFile(f"It is larger than {limits.FILE_BYTES // limits.MEGABYTE} MB.")
    if entry.compress_type not in BOUNDED_METHODS:
        raise UnreadableFile("It is compressed in an unusual way. Make the zip again with ordinary compression.")
    try:
        with bundle.open(entry) as file:
            content = file.read(entry.file_size + 1)  # With a size, so that an entry that lies is not inflated whole.
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise UnreadableFile("It is damaged.") from None
    if is_bundle(content):
        raise UnreadableFile("It is a zip inside a zip. Upload it by itself.")
    return content
