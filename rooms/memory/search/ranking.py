"""Two passes: a cheap score for every note picks a shortlist, and token-by-token matching orders it."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from loomworks.inference.local import Vectors, unit
from rooms.memory.search import signals
from rooms.memory.search.encoding import best_token_matches
from rooms.memory.search.index import NONE, REACH, Index, Mask, View
from rooms.memory.search.postings import Slots
from rooms.memory.search.query import Meaning, Query

TokenLoader = Callable[[Sequence[Hashable]], Mapping[Hashable, bytes]]

SHORTLIST = 80
MOST_QUERY_TOKENS = 32
FILLER_TOKEN_SHARE = 0.2
UNFAMILIAR_KEYWORD_BOOST = 12
# Typical token matches between unrelated texts, and where the words are the same. They stand in for missing vectors.
UNRELATED_MATCH, SAME_WORD_MATCH = 0.2, 0.65
LEAST_COSINE = 0.2
FEEDBACK_NOTES = 3
# Of the weight of the query's rarest word. `weakest` is the poorest match among the words that reach it.
TELLING_SHARE = 0.6

FIRST_PASS = {
    "cosine": 8.0,
    "bm25": 4.0,
    "before": 0.2,
    "asked": 0.3,
    "around": 0.4,
    "subject": 2.0,
    "date": 5.0,
    "time": 1.5,
    "figures": 4.0,
}
WEIGHTS = {
    "match": 22.0,
    "match_squared": -16.0,
    "reply": 6.0,
    "nearby": 10.0,
    "source": 7.0,
    "question": 2.4,
    "bm25": 1.0,
    "subject": 2.0,
    "date": 5.5,
    "time": 1.7,
    "figures": 20.0,
    "ends_asking": -0.6,
    "feedback": 0.8,
}


@dataclass(frozen=True)
class Ranked:
    """`score` orders one search. The other figures describe the note alone, and compare across searches."""

    key: Hashable
    score: float
    cosine: float
    match: float
    weakest: float
    coverage: float
    embedded: bool
    replies_to: Hashable | None


@dataclass(frozen=True)
class Shortlist:
    slots: Slots
    features: dict[str, Vectors]
    cosine: Vectors
    coverage: Vectors
    weakest: Vectors


def rank(
    index: Index, view: View, query: Query, *, allowed: Mask, limit: int, load_tokens: TokenLoader
) -> list[Ranked]:
    found = shortlist(index, view, query, allowed=allowed, size=max(SHORTLIST, limit), load_tokens=load_tokens)
    if found is None:
        return []
    scores = _score(found.features)
    related = (
        (found.coverage > 0) | (found.cosine >= LEAST_COSINE) | (found.features["date"] >= signals.SAVED_DATE_SHARE)
    )
    related |= found.features["question"] > 0.15
    order = np.lexsort((-index.columns["number"][found.slots], -scores))
    return [
        Ranked(
            key=index.keys[found.slots[at]],
            score=float(scores[at]),
            cosine=float(found.cosine[at]),
            match=float(found.features["match"][at]),
            weakest=float(found.weakest[at]),
            coverage=float(found.coverage[at]),
            embedded=bool(query.meaning and index.columns["row"][found.slots[at]] != NONE),
            replies_to=_question_before(index, view, found.slots[at]),
        )
        for at in order[related[order]][:limit]
    ]


def shortlist(
    index: Index, view: View, query: Query, *, allowed: Mask, size: int, load_tokens: TokenLoader
) -> Shortlist | None:
    if not query.terms or not allowed.any():
        return None
    keywords = signals.match_keywords(index, view, query)
    bm25 = keywords.bm25 * np.float32(1 + UNFAMILIAR_KEYWORD_BOOST * query.unfamiliar)
    cheap: dict[str, Vectors | Mask] = {
        "subject": signals.shares_subject(index, query),
        "date": signals.date_nearness(index, query),
        "figures": signals.figures_held(index, query, keywords),
        "time": signals.speaks_of_time(index, view, query),
    }
    cosine, tokens, weights = np.zeros(len(index), np.float32), None, np.ones(1, np.float32)
    if query.meaning and index.vectors.rows:
        tokens, weights = _weigh_tokens(query.meaning, keywords, among=view.count)
        cosine = index.vectors.scan(unit(query.meaning.vector + unit(weights @ tokens)), slots=len(index))
    embedded = (index.columns["row"] != NONE) & (tokens is not None)
    assumed = np.where(embedded, cosine, UNRELATED_MATCH + (SAME_WORD_MATCH - UNRELATED_MATCH) * keywords.coverage)
    own = np.asarray(FIRST_PASS["cosine"] * assumed + FIRST_PASS["bm25"] * bm25, np.float32)
    slots = _best(index, _in_context(index, view, own, cheap), allowed, size)

    if tokens is None:
        held = np.stack([_holds(holders, slots) for holders in keywords.holders.values()], axis=1)
        matches = np.where(held, SAME_WORD_MATCH, UNRELATED_MATCH).astype(np.float32)
        weights = np.array(list(keywords.rarity.values()), np.float32) / np.float32(sum(keywords.rarity.values()))
    else:
        matches = np.repeat(assumed[slots, None], len(tokens), axis=1)
        stored = load_tokens([index.keys[slot] for slot in slots[embedded[slots]].tolist()])
        if places := [at for at, slot in enumerate(slots.tolist()) if index.keys[slot] in stored]:
            matches[places] = best_token_matches(tokens, [stored[index.keys[slots[at]]] for at in places])
    features = _match_features(index, view, slots, matches, weights)
    features |= {name: values[slots].astype(np.float32) for name, values in cheap.items()}
    features |= {"bm25": bm25[slots], "ends_asking": index.columns["ends_asking"][slots].astype(np.float32)}
    features["feedback"] = _likeness_to_best(index, slots, embedded[slots], _score(features))
    weakest = matches[:, weights >= TELLING_SHARE * weights.max()].min(axis=1)
    return Shortlist(slots, features, cosine[slots], keywords.coverage[slots], weakest)


def _question_before(index: Index, view: View, slot: int) -> Hashable | None:
    before = view.neighbours[-1][slot]
    return index.keys[before] if before != NONE and index.columns["asks"][before] else None


def _score(features: Mapping[str, Vectors]) -> Vectors:
    return np.round(np.sum([WEIGHTS[name] * values for name, values in features.items()], axis=0), 3)


def _weigh_tokens(meaning: Meaning, keywords: signals.Keywords, *, among: int) -> tuple[Vectors, Vectors]:
    """A token counts as much as its word is rare in this project."""
    filler = FILLER_TOKEN_SHARE * signals.rarity(among // 8, among=among)
    weights = np.array([keywords.rarity.get(word, filler) for word in meaning.words], np.float32)
    kept = np.argsort(-weights, kind="stable")[:MOST_QUERY_TOKENS]
    return meaning.tokens[kept], weights[kept] / weights[kept].sum()


def _in_context(index: Index, view: View, own: Vectors, cheap: Mapping[str, Vectors | Mask]) -> Vectors:
    lift = np.append(np.maximum(own - own[view.standing].mean(dtype=np.float64).astype(np.float32), 0), np.float32(0))
    lifts = {step: lift[view.neighbours[step]] for step in REACH}
    asked = np.append(index.columns["asks"], False)[view.neighbours[-1]]
    scores = own + FIRST_PASS["around"] * np.maximum.reduce([lift[:-1], *lifts.values()])
    scores += lifts[-1] * (FIRST_PASS["before"] + np.float32(FIRST_PASS["asked"]) * asked)
    for name, values in cheap.items():
        scores += np.float32(FIRST_PASS[name]) * values
    return scores


def _best(index: Index, scores: Vectors, allowed: Mask, size: int) -> Slots:
    """Ties go to the newer note, so that the shortlist does not depend on the order of slots."""
    slots = np.flatnonzero(allowed)
    if len(slots) > size:
        among = scores[slots]
        slots = slots[among >= np.partition(among, -size)[-size]]
    return slots[np.lexsort((-index.columns["number"][slots], -scores[slots]))[:size]]


def _holds(holders: Slots, slots: Slots) -> Mask:
    return np.isin(slots, holders, kind="table") if len(holders) else np.zeros(len(slots), bool)


def _match_features(index: Index, view: View, slots: Slots, matches: Vectors, weights: Vectors) -> dict[str, Vectors]:
    place = np.full(len(index) + 1, NONE, np.int32)
    place[slots] = np.arange(len(slots))
    padded = np.vstack([matches, np.zeros_like(weights)])
    beside = {step: padded[place[view.neighbours[step][slots]]] for step in REACH}
    match = matches @ weights
    follows_question = index.columns["asks"][view.neighbours[-1][slots]] & (view.neighbours[-1][slots] != NONE)
    sources = index.columns["source"][slots]
    same_source = (sources[:, None] == sources) & (sources != NONE)
    return {
        "match": match,
        # With a negative weight: matching every word fairly beats matching a few exactly.
        "match_squared": matches**2 @ weights,
        "reply": (np.maximum(matches, beside[-1]) @ weights - match) * follows_question,
        "question": np.maximum(beside[-1] @ weights - UNRELATED_MATCH, 0) * follows_question,
        "nearby": np.maximum.reduce([matches, *beside.values()]) @ weights,
        "source": np.maximum(match, (same_source * match).max(axis=1)),
    }


def _likeness_to_best(index: Index, slots: Slots, embedded: Mask, scores: Vectors) -> Vectors:
    """A second look, from the first hits: notes that resemble them are more likely to be wanted too."""
    likeness = np.zeros(len(slots), np.float32)
    if embedded.sum() > FEEDBACK_NOTES:
        vectors = index.vectors.take(index.columns["row"][slots[embedded]])
        vectors = unit(vectors - vectors.mean(axis=0))
        best = np.argsort(-scores[embedded], kind="stable")[:FEEDBACK_NOTES]
        likeness[embedded] = vectors @ vectors[best].mean(axis=0)
    return likeness
