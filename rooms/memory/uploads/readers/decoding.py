"""Find a text file's encoding, and say so when it had to be inferred."""

import codecs
import re

import charset_normalizer

from rooms.memory.uploads.readers.blocks import Source, UnreadableFile

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
DECLARED = re.compile(rb"""<(?:meta[^>]{0,200}charset|\?xml[^>]{0,100}encoding)\s*=\s*["']?([\w-]+)""", re.IGNORECASE)
CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
COLOUR = re.compile(r"\x1b\[[0-9;]*m")
# Data copied out of a chat comes wrapped in a code fence.
FENCED_DATA = re.compile(r"```(?:csv|tsv|jsonl?|ndjson|text)?\n(.*)\n```", re.DOTALL)
ESCAPED_BYTE = re.compile("[\udc80-\udcff]")
# What other code pages look like through Windows-1252: runs of accents, or symbols inside words.
NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0–—…“”‘’«»•]{4}|[a-zA-Z][³¹¿¥£¯¾¼ŸŽ][a-z]|\ufffd")
# Excel on a Mac puts accented letters where Windows has rare symbols, and leaves Windows' own accents unused.
MAC_ACCENT = re.compile(rb"[a-z][\x87-\x8a\x8d-\x90\x9f]|[A-Z][\x8e\x9f][a-z]")
WINDOWS_ACCENT = re.compile(rb"[\xe0-\xff]")
LIKELY = ["cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "koi8_r", "mac_roman", "cp850"]
LIKELY += ["gb18030", "big5", "cp932", "euc_jp", "cp949"]
BINARY = "It is a binary file, not a document, table or transcript that can be read as text."


def text_of(source: Source) -> str:
    text = COLOUR.sub("", _decoded(source).rstrip("\x00\x1a"))
    sample = text[:20_000]
    if len(CONTROL.findall(sample)) > len(sample) // 100 + 1:
        raise UnreadableFile(BINARY)
    text = re.sub("\r{1,2}\n|[\r\x0b\x0c\x85\u2028\u2029]", "\n", text.replace("\ufeff", ""))
    text = text.replace("\xa0", " ").replace("\x00", " ")
    fenced = FENCED_DATA.fullmatch(text.strip()) if not source.name.lower().endswith(".md") else None
    return fenced[1] if fenced and "\n```" not in fenced[1] else text


def _decoded(source: Source) -> str:
    data = source.data
    wide = next((name for mark, name in MARKS.items() if data.startswith(mark)), None) or _unmarked_utf16(data)
    if wide:
        text = data.decode(wide, "replace")
        if "\ufffd" in text:
            source.warn("Some characters are damaged, and are shown as \ufffd.")
        return text
    if data[:20_000].rstrip(b"\x00").count(0) > 1:
        raise UnreadableFile(BINARY)
    text = data.decode("utf-8", "surrogateescape")
    strays = len(ESCAPED_BYTE.findall(text))
    if not strays:
        return text
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * strays and _plausible(mended := _mended(text)):
        source.warn("It mixes UTF-8 with Windows-1252. Check the accented letters.")
        return mended
    return _legacy(source)


def _unmarked_utf16(data: bytes) -> str | None:
    even, odd = data[:4_000:2], data[1:4_000:2]
    for name, high, low in (("utf-16-le", odd, even), ("utf-16-be", even, odd)):
        if high.count(0) > max(1, len(high) // 10) and low.count(0) <= high.count(0) // 10:
            return name
    return None


def _mended(text: str) -> str:
    return ESCAPED_BYTE.sub(lambda match: bytes([ord(match[0]) - 0xDC00]).decode("cp1252", "replace"), text)


def _plausible(text: str) -> bool:
    return not NOT_WESTERN.search(text[:200_000])


def _legacy(source: Source) -> str:
    if declared := DECLARED.search(source.data[:2_000]):
        name = declared[1].decode().lower()
        try:
            # Browsers read a declared Latin-1 as Windows-1252, and pages rely on it.
            if not name.startswith("utf"):
                return source.data.decode("cp1252" if name in {"iso-8859-1", "latin1"} else name)
        except (LookupError, UnicodeError):
            pass
    text, name = source.data.decode("cp1252", "replace"), "Windows-1252"
    if MAC_ACCENT.search(source.data) and not WINDOWS_ACCENT.search(source.data):
        text, name = source.data.decode("mac_roman"), "Mac Roman"
    elif not _plausible(text):
        best = charset_normalizer.from_bytes(source.data, cp_isolation=LIKELY).best()
        if best is None:
            raise UnreadableFile("It is a binary file, or its text encoding is unknown. Save it as UTF-8.")
        text, name = str(best), best.encoding
    source.warn(f"It does not state its encoding, and was read as {name}. If letters look wrong, save it as UTF-8.")
    return text
