"""An answer where the question or the notes are not in English, which the reranker and the reader cannot read."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from loomworks.engagements.models import Engagement
from loomworks.inference import local
from loomworks.inference.local import MULTILINGUAL, Embedder, Vectors, model_status
from loomworks.language.detection import language_of
from loomworks.language.words import fold, plain_words, terms
from rooms.memory.answers import registers
from rooms.memory.answers.findings import Finding, quote
from rooms.memory.answers.inquiries import Inquiry
from rooms.memory.answers.models import Role
from rooms.memory.answers.passages import Passage
from rooms.memory.answers.waiting import turn_at_the_models
from rooms.memory.search.actions import embed_sentence_batch, locked
from rooms.memory.search.languages import nearest_in_any_language, sentence_vectors
from rooms.memory.search.selectors import Found

NOTES_BY_MEANING, NOTES_BY_WORDS, SENTENCES_COMPARED = 10, 10, 6
MOST_NEARBY, MOST_EVIDENCE = 3, 12
# The first question in another language waits a while for the model, and reads what it can. The worker does the rest.
SECONDS_FOR_THE_MODEL, SECONDS_FOR_THE_NOTES = 15, 8
FRAGMENT = 4
# A plain sentence shares no names with its translation, but stands far ahead of every other note.
CHANCE_COSINE, CHANCE_LEAD = 0.25, 0.1

# Words tell much within one language and little across two. An answer needs a sum above 0.
ONE_LANGUAGE = {"bias": -8.4, "cosine": 6.4, "words": 6.1, "note_words": 9.7, "fragments": 3.2, "note_fragments": 1.1}
TWO_LANGUAGES = {
    "bias": -13.7,
    "cosine": 4.7,
    "note_cosine": -1.5,
    "tokens": 18.2,
    "words": 2.2,
    "note_words": 2.1,
    "note_fragments": 8.7,
    "lead": 14.0,
}
WORDS_ONLY = {"bias": -1.0, "words": 2.0, "note_words": 1.5}
LEAST_NEARBY = -2.0


@dataclass
class Sentence:
    passage: Passage
    at: int
    signals: dict[str, float]
    weights: Mapping[str, float]

    @property
    def confidence(self) -> float:
        return sum(weight * self.signals.get(name, 0) for name, weight in self.weights.items())


def multilingual_model(engagement: Engagement) -> Embedder | None:
    """With the project's sentences read, as far as the time allows."""
    deadline = time.monotonic() + SECONDS_FOR_THE_MODEL
    while (embedder := local.multilingual_embedder()) is None:
        if not model_status(MULTILINGUAL).expected or time.monotonic() > deadline:
            return None
        time.sleep(0.25)
    deadline = time.monotonic() + SECONDS_FOR_THE_NOTES
    with turn_at_the_models():
        while embed_sentence_batch(engagement, embedder, storing=partial(locked, engagement)):
            if time.monotonic() > deadline:
                break
    return embedder


def find_in_any_language(inquiry: Inquiry, embedder: Embedder | None) -> Finding:
    sentences, unread = best_sentences(inquiry, embedder)
    status = model_status(MULTILINGUAL)
    waiting = f"{unread:,} of the notes have not been read for other languages yet." if unread else ""
    notice = waiting if embedder else status.message
    best: dict[Passage, Sentence] = {}
    for sentence in sentences:
        if sentence.confidence > LEAST_NEARBY:
            best.setdefault(sentence.passage, sentence)
    evidence = list(best)[:MOST_EVIDENCE]
    if sentences and sentences[0].confidence > 0:
        parts = [quote(sentences[0].passage, sentences[0].at)]
        return Finding(parts, remarks=[notice] if notice else [], evidence=evidence)
    nearby = [quote(each.passage, each.at, role=Role.NEARBY) for each in list(best.values())[:MOST_NEARBY]]
    return Finding(nearby=nearby, unread=notice, evidence=evidence)


def best_sentences(inquiry: Inquiry, embedder: Embedder | None) -> tuple[list[Sentence], int]:
    """Best first, and how many notes could not be read."""
    text = inquiry.question.text
    found = inquiry.search(text, limit=NOTES_BY_WORDS)
    versions, unread = [hit.version for hit in found.hits], 0
    if embedder:
        (vector,) = embedder.embed([text])
        near, unread = nearest_in_any_language(
            engagement=inquiry.engagement,
            embedder=embedder,
            vector=vector,
            filters=inquiry.filters,
            limit=NOTES_BY_MEANING,
        )
        versions = list(dict.fromkeys([*near, *versions]))
    passages = [each for each in registers.passages_of(versions) if _may_answer(inquiry, each)]
    sentences = [each for passage in passages for each in _by_words(inquiry, passage, found, bool(embedder))]
    if embedder is None:
        return sorted(sentences, key=lambda each: -each.confidence), unread
    rows = dict(zip(passages, sentence_vectors([each.version for each in passages], embedder=embedder), strict=True))
    cosines = {passage: each @ vector for passage, each in rows.items()}
    runner_up = sorted([0.0, 0.0, *(float(each.max()) for each in cosines.values())])[-2]
    for sentence in sentences:
        of_note = cosines[sentence.passage]
        cosine = float(of_note[sentence.at])
        lead = max(cosine - max(runner_up, CHANCE_COSINE) - CHANCE_LEAD, 0)
        sentence.signals |= {"cosine": cosine, "note_cosine": float(of_note.max()), "lead": lead}
    ranked = sorted(sentences, key=lambda each: -each.confidence)
    across = [each for each in ranked if "tokens" in each.weights][:SENTENCES_COMPARED]
    sentences = [*across, *(each for each in ranked if "tokens" not in each.weights)]
    asked = embedder.windows(text)[0].token_vectors
    for sentence in across:
        sentence.signals["tokens"] = _token_match(embedder, asked, sentence.passage.sentences[sentence.at])
    return sorted(sentences, key=lambda each: -each.confidence), unread


def _may_answer(inquiry: Inquiry, passage: Passage) -> bool:
    """The English models have had their say on an English question and an English note."""
    if not inquiry.question.english:
        return inquiry.admits(passage)
    return language_of(passage.version.content) != "en" and bool(inquiry.anchors.sentences_about(passage))


def _by_words(inquiry: Inquiry, passage: Passage, found: Found, has_model: bool) -> list[Sentence]:
    text, rarity = inquiry.question.text, found.rarity
    written_in = language_of(passage.version.content)
    same = written_in == language_of(text) or (written_in is None and found.has_other_languages)
    weights = WORDS_ONLY if not has_model else ONE_LANGUAGE if same else TWO_LANGUAGES
    total, fragments = sum(rarity.values()) or 1, _fragments(text)
    setting = set(terms(passage.setting))
    of_note = {
        "bias": 1.0,
        "note_words": sum(worth for term, worth in rarity.items() if term in passage.terms) / total,
        "note_fragments": len(fragments & _fragments(passage.whole)) / max(len(fragments), 1),
    }
    sentences = []
    for at in inquiry.anchors.sentences_about(passage):
        held = setting.union(terms(passage.sentences[at]))
        own = {
            "words": sum(worth for term, worth in rarity.items() if term in held) / total,
            "fragments": len(fragments & _fragments(passage.sentences[at])) / max(len(fragments), 1),
        }
        sentences.append(Sentence(passage, at, of_note | own, weights))
    return sentences


def _fragments(text: str) -> set[str]:
    """Runs of letters, which names, borrowed words and other endings of one word have in common."""
    words = (f" {word} " for word in plain_words(fold(text)))
    return {word[at : at + FRAGMENT] for word in words for at in range(len(word) - FRAGMENT + 1)}


def _token_match(embedder: Embedder, asked: Vectors, sentence: str) -> float:
    """How well each token of the question finds its like in the sentence."""
    tokens = embedder.windows(sentence[:1_000])[0].token_vectors
    return float(np.mean((asked @ tokens.T).max(axis=1))) if len(tokens) and len(asked) else 0.0
