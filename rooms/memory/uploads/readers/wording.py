"""Small readings of prose: tidy spacing, sentences, list markers and normative force."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\ufeff\ufffe\uffff]")
SURROGATE = re.compile("[\ud800-\udfff]")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b[DM]r\.)(?<!\.[a-z]\.)\s+(?=[^a-z\s])|(?<=[。！？])")
SENTENCE_END = re.compile(r"[.!?。！？…][\"'”’)\]]*$")
UNSPACED_SCRIPT = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
MARKER = re.compile(
    r"(?:[•◦▪▫■□●○‣⁃∙\uf0a7\uf0b7\uf0d8]\s*|[-*+–·]\s+|(?P<ordinal>\(?(?:\d{1,3}|[ivx]{2,4}|[a-z])[.)])\s+)(?=\S)"
)

# The strongest match wins. "May" the month and "may" the guess carry no force.
FORCES = {
    "required": re.compile(
        r"\b(?:must(?!-| have been)|shall(?! (?:we|I)\b)|(?:may not)(?! be able| have)"
        r"|(?:is|are) (?:required|mandatory|prohibited|forbidden|not (?:allowed|permitted)))\b",
        re.IGNORECASE,
    ),
    "recommended": re.compile(
        r"\b(?:should(?:n[’']t)?(?! have been)|ought to|(?:is|are) (?:not )?(?:recommended|encouraged|discouraged))\b",
        re.IGNORECASE,
    ),
    "optional": re.compile(
        r"\b(?:(?<!\d )(?<!\bin )(?:may|MAY)(?! (?:have|well|seem|vary|cause"
        r"|be (?:a|an|able|because|due|necessary|possible)|\d))"
        r"|[Oo]ptionally|(?:is|are) optional)\b"
    ),
}
# A question, a waiver ("No vote is required") or a report of what was once said.
NO_RULE = re.compile(r"\?$|^No\b.{1,60}\b(?:is|are) required|\b(?:said|asked) (?:that|whether)\b")


class Marked(NamedTuple):
    text: str
    ordered: bool


def clean(text: str) -> str:
    """Drop what cannot be seen or stored, and keep the spacing."""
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
    return Marked(line[match.end() :], bool(match["ordinal"])) if match else None


def last_sentence_start(text: str) -> int:
    return max((match.end() for match in SENTENCE_BREAK.finditer(text) if match.end() < len(text)), default=0)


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


def normative_force(text: str) -> str:
    statements = " ".join(sentence for sentence in SENTENCE_BREAK.split(text) if not NO_RULE.search(sentence))
    return next((force for force, pattern in FORCES.items() if pattern.search(statements)), "informative")
