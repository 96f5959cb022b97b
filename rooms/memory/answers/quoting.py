"""The answer that needs no key: the best notes in their own words, with the matching sentence marked."""

from collections.abc import Sequence
from typing import TypedDict

from loomworks.inference import local
from loomworks.language.sentences import sentence_spans
from loomworks.language.words import terms
from rooms.memory.search.highlights import Span
from rooms.memory.search.selectors import Hit

MOST_QUOTED = 3
# Search also rewards a note for its neighbours. A quotation has to stand alone, so its own evidence counts again.
OWN_EVIDENCE_WEIGHT = 4
FURTHEST_BEHIND = 6
LONGEST_QUOTATION = 1_500
SENTENCES_COMPARED = 12


class Part(TypedDict):
    """A statement as it is stored."""

    text: str
    quotation: str
    mark: Span | None
    versions: list[str]


def best_first(hits: Sequence[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: -_worth(hit))


def quote_notes(question: str, hits: Sequence[Hit]) -> list[Part]:
    close = [hit for hit in hits if _worth(hit) >= _worth(hits[0]) - FURTHEST_BEHIND]
    return [_quote(question, hit) for hit in close[:MOST_QUOTED]]


def _worth(hit: Hit) -> float:
    return hit.score + OWN_EVIDENCE_WEIGHT * hit.evidence


def _quote(question: str, hit: Hit) -> Part:
    text = hit.version.content
    sentences = sentence_spans(text) or [(0, len(text))]
    start, end = _matching_sentence(question, text, sentences, set(hit.terms))
    first, last = 0, len(text)
    if len(text) > LONGEST_QUOTATION:
        room = max(LONGEST_QUOTATION - (end - start), 0) // 2
        first = min(a for a, _ in sentences if a >= start - room)
        last = max(b for _, b in sentences if b <= end + room)
    opening, closing = "… " if first else "", " …" if last < len(text) else ""
    shift = len(opening) - first
    quotation = opening + text[first:last] + closing
    return Part(text="", quotation=quotation, mark=(start + shift, end + shift), versions=[str(hit.version.id)])


def _matching_sentence(question: str, text: str, sentences: Sequence[Span], wanted: set[str]) -> Span:
    shares = {(a, b): len(wanted.intersection(terms(text[a:b]))) / max(len(wanted), 1) for a, b in sentences}
    if len(sentences) > 1 and (embedder := local.embedder()):
        # With no word in common, only meaning can choose, and then every sentence has to be read.
        ranked = sorted(shares, key=lambda span: -shares[span])
        compared = ranked[:SENTENCES_COMPARED] if shares[ranked[0]] else ranked
        vectors = embedder.embed([question, *(text[a:b] for a, b in compared)])
        shares = {span: shares[span] + float(row @ vectors[0]) for span, row in zip(compared, vectors[1:], strict=True)}
    return max(shares, key=shares.__getitem__)
