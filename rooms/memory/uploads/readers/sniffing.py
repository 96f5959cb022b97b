"""Tell what a file is from what it holds. Its name only settles what the content leaves open."""

import io
import re
import zipfile
from pathlib import PurePath

from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.blocks import Source, UnreadableFile
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.delimited import regularity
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
REFUSED = {
    b"\x89PNG": "It is a picture (a binary file), and text is not read from pictures.",
    b"\xff\xd8\xff": "It is a picture (a binary file), and text is not read from pictures.",
    b"GIF89a": "It is a picture (a binary file), and text is not read from pictures.",
    b"\x1f\x8b": "It is a compressed archive. Unpack it and upload the files inside.",
    b"{\\rtf": "It is in Rich Text Format. Save it as Word (.docx) or PDF.",
}
PACKAGES = {"word/document": "word", "xl/workbook.xml": "excel"}
OTHER_PACKAGES = {
    "ppt/": "It is a PowerPoint deck. Export it as PDF.",
    "content.xml": "It is an OpenDocument file. Save it as Word (.docx), Excel (.xlsx) or PDF.",
}
PAGE = re.compile(r"(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<(?:!doctype html|html|head|body)\b", re.I | re.S)
FRAGMENT = re.compile(r"<(?:p|div|table|h[1-6]|ul|ol|meta)\b[^>]*>", re.IGNORECASE)
RECORD = re.compile(r'(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
MAIL_HEADER = re.compile(r"^(from|subject|message-id|mime-version|received|content-type):", re.I | re.M)
RST = re.compile(r"^\.\. (?:[\w-]+::|_[^:\n]+:)|`[^`\n]+ <[^>\n]+>`_", re.MULTILINE)
MARKDOWN = re.compile(r"^#{1,6} \S|^```|\]\(https?://|\*\*\w[^*\n]*\*\*|^\|? ?:?-{3,}:? ?\|", re.MULTILINE)


def format_of(source: Source) -> str:
    data = source.data
    if len(data) > limits.FILE_BYTES:
        raise UnreadableFile(f"It is larger than {limits.FILE_BYTES // limits.MEGABYTE} MB.")
    if not data.strip():
        raise UnreadableFile("It is empty.")
    if re.search(rb"(?:^|[\r\n\xbf])%PDF-\d", data[:1024]):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        return _package_format(data)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise UnreadableFile("It is encrypted with a password. Save a copy without one.")
        raise UnreadableFile("It is in an old Office format (.doc, .xls or .msg). Save it as .docx, .xlsx or .eml.")
    for signature, reason in REFUSED.items():
        if data.startswith(signature):
            raise UnreadableFile(reason)
    return _text_format(text_of(Source(source.name, data))[:50_000].lstrip(), PurePath(source.name).suffix.lower())


def _package_format(data: bytes) -> str:
    try:
        entries = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise UnreadableFile("It is damaged or cut short. Save or download it again.") from None
    # The zip reader stops at an entry's stated size, so the stated sizes can be trusted as a ceiling.
    if sum(entry.file_size for entry in entries) > limits.UNPACKED_BYTES:
        raise UnreadableFile(f"It unpacks to more than {limits.UNPACKED_BYTES // limits.MEGABYTE} MB.")
    for prefix, name in (PACKAGES | OTHER_PACKAGES).items():
        if any(entry.filename.startswith(prefix) for entry in entries):
            if prefix in PACKAGES:
                return name
            raise UnreadableFile(name)
    raise UnreadableFile("It is a zip archive. Unpack it and upload the files inside.")


def _text_format(text: str, extension: str) -> str:
    named = next((name for name, extensions in EXTENSIONS.items() if extension in extensions), None)
    headers = {name.lower() for name in MAIL_HEADER.findall(re.split(r"\n\s*\n", text, maxsplit=1)[0])}
    has_headers = bool(re.match(r"From |[\w-]+:", text)) and bool(headers)
    if text.startswith("WEBVTT") or TIMING.search("\n".join(text.split("\n", 4)[:4])):
        return "transcript"
    if PAGE.match(text) or (FRAGMENT.match(text) and named not in {"markdown", "rst"}):
        return "html"
    if RECORD.match(text):
        return "jsonl"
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
