"""Bytes as text, with a note of the encoding when it had to be inferred."""

import re

import chardet

from rooms.memory.uploads.readers.blocks import Source, UnreadableFile

IN_USE = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC  # Excel on a Mac still writes the latter.
# With these on offer, the "è" and "£" of a few lines of English are often taken for "č" and "Ł".
LOOKALIKES = ("cp1250", "cp1257", "cp1258", "mac-latin2")
FEW_LINES_BYTES = 1_000
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
LINE_END = re.compile("\r{1,2}\n|[\r\x0b\x0c\x85\u2028\u2029]")
# Data copied out of a chat comes wrapped in a code fence.
FENCED_DATA = re.compile(r"```(?:csv|tsv|jsonl?|ndjson|text)?\n(.*)\n```", re.DOTALL)
BINARY = "It is a binary file, not a document, table or transcript that can be read as text."
NOT_TEXT = {
    "image/": "It is a picture (a binary file), and text is not read from pictures.",
    "audio/": "It is a recording (a binary file). Upload its transcript.",
    "video/": "It is a recording (a binary file). Upload its transcript.",
    "application/gzip": "It is a compressed archive. Unpack it, or make a zip of it.",
}


def text_of(source: Source) -> str:
    if source.decoded is None:
        text = decoded(source.data, source)
        fenced = FENCED_DATA.fullmatch(text.strip()) if not source.name.lower().endswith(".md") else None
        source.decoded = fenced[1] if fenced and "\n```" not in fenced[1] else text
    return source.decoded


def decoded(data: bytes, source: Source) -> str:
    is_page = source.name.lower().endswith((".html", ".htm"))  # It names its own encoding.
    excluded = LOOKALIKES if len(data) < FEW_LINES_BYTES and not is_page else None
    found = chardet.detect(
        data, max_bytes=len(data) or 1, encoding_era=IN_USE, exclude_encodings=excluded, prefer_superset=True
    )
    if not (encoding := found["encoding"]):
        kind = found["mime_type"] or ""
        raise UnreadableFile(next((reason for start, reason in NOT_TEXT.items() if kind.startswith(start)), BINARY))
    text = data.decode(encoding, "replace")
    if not (data.isascii() or encoding.lower().startswith("utf")):
        source.warn(f"It was read as {encoding}. If letters look wrong, save it as UTF-8.")
    return evened(text)


def evened(text: str) -> str:
    """One kind of line end and of space, and no terminal colours."""
    text = LINE_END.sub("\n", COLOUR.sub("", text).replace("\ufeff", ""))
    return text.replace("\xa0", " ").replace("\x00", " ").rstrip("\x1a")
