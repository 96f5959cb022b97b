"""Tell what a file is from what it holds. Its name only settles what the content leaves open."""

import re
import zipfile
import zlib
from pathlib import PurePath

import xlrd.compdoc

from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.blocks import Source, UnreadableFile
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.delimited import regularity
from rooms.memory.uploads.readers.mail import ENVELOPE
from rooms.memory.uploads.readers.packages import MANIFEST, Package
from rooms.memory.uploads.readers.slack import export_root, is_day_of_messages
from rooms.memory.uploads.readers.transcript import TIMING

EXTENSIONS = {
    "markdown": (".md", ".markdown", ".mdown"),
    "rst": (".rst", ".rest"),
    "html": (".html", ".htm", ".xhtml"),
    "csv": (".csv", ".tsv", ".tab"),
    "jsonl": (".jsonl", ".ndjson", ".json"),
    "email": (".eml",),
    "transcript": (".vtt", ".srt"),
}
OFFICE = {"word/document": "word", "xl/workbook.xml": "excel", "ppt/presentation.xml": "powerpoint"}
OPEN_DOCUMENT = {b"opendocument.text": "odt", b"opendocument.spreadsheet": "ods", b"opendocument.presentation": "odp"}
PAGE = re.compile(r"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b", re.I | re.S)
FRAGMENT = re.compile(r"<(?:p|div|table|h[1-6]|ul|ol|meta)\b[^>]*>", re.IGNORECASE)
RECORD = re.compile(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
MAIL_HEADER = re.compile(r"^(from|subject|message-id|mime-version|received|content-type):", re.I | re.M)
RST = re.compile(r"^\.\. (?:[\w-]+::|_[^:\n]+:)|`[^`\n]+ <[^>\n]+>`_", re.MULTILINE)
MARKDOWN = re.compile(r"^#{1,6} \S|^```|\]\(https?://|\*\*\w[^*\n]*\*\*|^\|? ?:?-{3,}:? ?\|", re.MULTILINE)
ZIP = b"PK\x03\x04"


def format_of(source: Source) -> str:
    data = source.data
    if len(data) > limits.FILE_BYTES:
        raise UnreadableFile(f"It is larger than {limits.FILE_BYTES // limits.MEGABYTE} MB.")
    if not data.strip():
        raise UnreadableFile("It is empty.")
    if data.startswith(ZIP):
        package = Package(data)
        package.check_size()
        if not (found := package_format(package)):
            raise UnreadableFile("It is a zip archive. Upload it by itself, and each file in it will be read.")
        return found
    if re.search(rb"(?:^|[\r\n\xbf])%PDF-\d", data[:1024]):
        return "pdf"
    if data.startswith(xlrd.compdoc.SIGNATURE[:4]):
        return _old_office_format(data)
    if ENVELOPE.match(data):  # Each of its messages has an encoding of its own.
        return "mbox"
    return _text_format(text_of(source)[:50_000].lstrip(), PurePath(source.name).suffix.lower())


def package_format(package: Package) -> str | None:
    """None for a zip of separate files."""
    if "xl/workbook.bin" in package.names:
        raise UnreadableFile("It is a binary Excel workbook (.xlsb). Save it as .xlsx.")
    if {MANIFEST, "content.xml"} <= package.names:
        package.check_size()
        try:
            kind = package.read("mimetype" if "mimetype" in package.names else MANIFEST)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError):
            raise UnreadableFile("It is damaged. Save or download it again.") from None
        return next((name for part, name in OPEN_DOCUMENT.items() if part in kind), "odp")
    if "encrypted-package" in package.names:
        raise UnreadableFile("It is encrypted with a password. Save a copy without one.")
    office = (name for part, name in OFFICE.items() if any(entry.startswith(part) for entry in package.names))
    return next(office, None if export_root(package.names) is None else "slack")


def _old_office_format(data: bytes) -> str:
    def holds(*streams: str) -> bool:
        return any(f"{stream}\x00".encode("utf-16-le") in data for stream in streams)

    if holds("EncryptedPackage"):
        raise UnreadableFile("It is encrypted with a password. Save a copy without one.")
    if holds("Workbook", "Book") and not holds("WordDocument", "PowerPoint Document", "__properties_version1.0"):
        return "xls"
    raise UnreadableFile("It is in an old Office format (.doc, .ppt or .msg). Save it as .docx, .pptx or .eml.")


def _text_format(text: str, extension: str) -> str:
    named = next((name for name, extensions in EXTENSIONS.items() if extension in extensions), None)
    headers = {name.lower() for name in MAIL_HEADER.findall(re.split(r"\n\s*\n", text, maxsplit=1)[0])}
    has_headers = bool(re.match(r"From |[\w-]+:", text)) and bool(headers)
    if text.startswith("{\\rtf"):
        return "rtf"
    if text.startswith("WEBVTT") or TIMING.search("\n".join(text.split("\n", 4)[:4])):
        return "transcript"
    if PAGE.match(text) or (FRAGMENT.match(text) and named not in {"markdown", "rst"}):
        return "html"
    if RECORD.match(text):
        return "slack" if is_day_of_messages(text) else "jsonl"
    if has_headers and (named == "email" or (len(headers) >= 2 and "from" in headers)):
        return "email"
    confirmed = {"html": "<" in text, "email": False, "transcript": "-->" in text, "jsonl": text[:1] in '[{"/#'}
    if named and confirmed.get(named, True):
        return named
    if RST.search(text):
        return "rst"
    if MARKDOWN.search(text):
        return "markdown"
    return "csv" if _is_table(text) else "text"


def _is_table(text: str) -> bool:
    """Regular rows under short names. In prose, a space follows each comma."""
    lines = [line for line in text.split("\n") if line.strip()]
    if (
        len(lines) < (2 if "\t" in text else 3)
        or re.match(r"\s*(?:[-*•]|\d+[.)])\s", lines[1])
        or lines[1].startswith("\t")
    ):
        return False
    return any(
        regularity(text, separator)[0] >= 0.8 and re.search(f"{separator}[^\\s\\d]", "\n".join(lines[:3]))
        for separator in "\t;,"
    )
