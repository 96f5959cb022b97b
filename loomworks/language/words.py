"""Text to search terms: folded, stemmed, with identifiers kept whole and CJK as characters and pairs."""

import re
import threading
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

import Stemmer

CJK = "\u0e00-\u0e7f\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f\U00020000-\U0002ffff"
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff"
_PART = rf"(?:[^\W_{CJK}]|[{_MARKS}])+"
WORD = re.compile(rf"(?P<cjk>[{CJK}]+)|{_PART}(?:[-_./:@'’‑]{_PART}|(?<=\d),\d{{3}}(?!\d))*(?:\+\+|#(?!\w))?")
_PLAIN_WORD = re.compile(rf"[{CJK}]{{1,2}}|{_PART}(?:[-'’]{_PART})*")
_LINK = re.compile(r" ?\(https?://[^\s()]+\)|https?://\S+")
_JOINERS = re.compile(r"[-_./:@‐]")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u065f]")
_PLAIN_LETTERS = str.maketrans({"ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "þ": "th", "’": "'"})
_CONTRACTION = re.compile(r"'(s|re|ve|ll|d|m)$")

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but by can could did do
    does doing during each for from had has have having he her here hers him his how i if in into is it its just many
    me might much must my of on or other our ours she should so some such than that the their theirs them then there
    these they this those to too us very was we were what when where which while who whom whose why will with would you
    your yours""".split()  # noqa: SIM905
)

# Search needs "not", "before" and "under". A topic's name does not.
FUNCTION_WORDS = STOP_WORDS | frozenset(
    """above across against almost along already although always among another anyone anything around below between
    cannot don't done down due either else even ever every few further herself himself however i'm i've including
    instead it's itself least less like may more most myself neither no nor not now off often once one oneself only onto
    others out over own per rather really same shall since someone something still themselves though through thus
    together toward towards under until up upon via well whether within without yet""".split()  # noqa: SIM905
)

# The stemmer strips endings; it cannot know that "bought" is "buy".
_IRREGULAR = dict(
    pair.split(">")
    for pair in """ate>eat became>become began>begin begun>begin bought>buy broke>break broken>break brought>bring
    built>build came>come caught>catch children>child chose>choose chosen>choose drawn>draw drew>draw driven>drive
    drove>drive eaten>eat fell>fall felt>feel flew>fly flown>fly forgot>forget found>find gave>give given>give gone>go
    got>get grew>grow grown>grow heard>hear held>hold hid>hide kept>keep knew>know known>know led>lead lost>lose
    made>make meant>mean men>man met>meet paid>pay ran>run said>say sang>sing sat>sit saw>see seen>see sent>send
    shown>show sold>sell spent>spend spoke>speak spoken>speak stood>stand taken>take taught>teach thought>think
    told>tell took>take understood>understand went>go women>woman won>win wore>wear written>write
    wrote>write""".split()  # noqa: SIM905
)

_stemmer = Stemmer.Stemmer("english", 0)
_stemming = threading.Lock()


def fold(text: str) -> str:
    """Without case, accents or width."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text).casefold())
    return unicodedata.normalize("NFC", bare).translate(_PLAIN_LETTERS)


def without_ending(word: str) -> str:
    """Leaves "forgot" apart from "forget", for where a report must not read as an order."""
    with _stemming:
        return str(_stemmer.stemWord(word))


def stem(word: str) -> str:
    return without_ending(_IRREGULAR.get(word, word))


def plain_words(text: str) -> list[str]:
    """Words as a reader counts them, and as they are spelt. CJK comes in pairs."""
    return _PLAIN_WORD.findall(text)


def without_links(text: str, replacement: str = " ") -> str:
    return _LINK.sub(replacement, text)


def word_terms(word: str) -> tuple[str, ...]:
    """`AB-12` gives `ab`, `12` and `ab12`, so that it is found however it is typed."""
    folded = _CONTRACTION.sub("", fold(word)).replace(",", "")
    if folded.isalnum():
        return (stem(folded),)
    parts = [part for part in _JOINERS.split(folded) if part]
    return (*map(stem, parts), stem("".join(parts))) if len(parts) > 1 else tuple(map(stem, parts))


def term_spans(text: str) -> Iterator[tuple[str, int, int]]:
    """Each term, with where it stands in the text."""
    for match in WORD.finditer(text):
        start, end = match.span()
        if not match["cjk"]:
            yield from ((term, start, end) for term in word_terms(match[0]))
            continue
        for at in range(start, end):
            yield fold(text[at]), at, at + 1
            if at + 1 < end:
                yield fold(text[at : at + 2]), at, at + 2


def terms(text: str) -> list[str]:
    if text.isascii() and (word := text.rstrip(".,")).isalnum():  # Indexing asks about one plain word at a time.
        return [stem(word.lower())]
    return [term for term, _, _ in term_spans(text)]


@lru_cache(maxsize=1)
def stop_terms() -> frozenset[str]:
    return frozenset(map(stem, STOP_WORDS))


def content_terms(text: str) -> list[str]:
    """The distinct terms that carry meaning, in order. `IT` and `US` in capitals do."""
    return list(
        dict.fromkeys(
            term
            for term, start, end in term_spans(text)
            if term not in stop_terms() or (end - start > 1 and text[start:end].isupper() and not text.isupper())
        )
    )
