"""Small readings of prose: tidy spacing, sentences, list markers and normative force."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from loomworks.language.sentences import sentence_spans

INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ufffe\uffff]")
SURROGATE = re.compile("[\ud800-\udfff]")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
SENTENCE_END = re.compile(r"[.!?。！？…][\"'”’)\]]*$")
UNSPACED_SCRIPT = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
MARKER = re.compile(
    r"(?:[•◦▪▫■□●○‣⁃∙➢\uf0a7\uf0b7\uf0d8]\s*|[-*+–·]\s+|(?=[☐☑☒] |\[[ xX✓]?\] )"
    r"|(?P<number>\(?(?:\d{1,3}|[ivx]{2,4}|[a-z])[.)])\s+)(?=\S)"
)
CHECKBOX = re.compile(r"(?:(?P<ticked>[☑☒✅]\ufe0f?|\[[xX✓]\](?= ))|[☐⬜]|\[ ?\](?= ))\s*")
# "Date: 3 March". The name is a few words, and the colon is not that of a time or an address.
FIELD = re.compile(r"([^\W\d_][\w'’/&.()-]*(?: [\w'’/&.()-]+){0,3})(?::\s+|：\s*)(?=\S)")


class Marked(NamedTuple):
    text: str
    number: str


def clean(text: str) -> str:
    """Drop what cannot be seen or stored, and keep the spacing."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", SURROGATE.sub("\ufffd", INVISIBLE.sub("", text)).translate(LIGATURES))


def tidy(text: str) -> str:
    return " ".join(clean(text).split())


def has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)


def ends_sentence(text: str) -> bool:
    return bool(SENTENCE_END.search(text[-8:]))


def join_lines(first: str, second: str) -> str:
    unspaced = UNSPACED_SCRIPT.match(first[-1:]) and UNSPACED_SCRIPT.match(second)
    return first + second if unspaced else f"{first} {second}"


def without_marker(line: str) -> Marked | None:
    """The rest of a line that starts with a bullet or a number."""
    match = MARKER.match(line)
    return Marked(line[match.end() :], match["number"] or "") if match else None


def last_sentence_start(text: str) -> int:
    return max((start for start, _ in sentence_spans(text)), default=0)


def pieces(text: str, limit: int) -> Iterator[str]:
    """Cut after a line, failing that after a sentence, failing that after a word."""
    start = 0
    while len(text) - start > limit:
        window = text[start : start + limit]
        cuts = (window.rfind("\n") + 1, last_sentence_start(window), window.rfind(" ") + 1)
        cut = next((cut for cut in cuts if cut > limit // 4), max(cuts) or limit)
        yield window[:cut].rstrip()
        start += cut
    yield text[start:]


def in_one_line(parts: list[str]) -> str:
    """Separate lines or paragraphs as one, without running them together."""
    parts = [part for part in map(tidy, parts) if part]
    ended = [part if part.endswith((":", ",", ";")) or ends_sentence(part) else f"{part};" for part in parts[:-1]]
    return " ".join([*ended, *parts[-1:]])
