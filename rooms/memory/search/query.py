"""A query, read once. It is only ever text: nothing in it is syntax."""

import re
from dataclasses import dataclass
from datetime import date

import numpy as np

from loomworks.inference.local import Embedder, Vectors, unit
from loomworks.language.dates import NamedDate, named_dates
from loomworks.language.periods import relative_days
from loomworks.language.words import content_terms, fold, terms
from rooms.memory.search.encoding import is_telling

MOST_TERMS = 64
_PIECE = re.compile(r"[^\W_]+|\S")
_ASKS_WHEN = re.compile(r"^\W*when\b|\bhow long\b|\b(what|which) (year|month|date|day|time)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Meaning:
    """What the model made of a query. `words` has, for each token, the term that it is part of, or ""."""

    vector: Vectors
    tokens: Vectors
    words: list[str]


@dataclass(frozen=True)
class Query:
    text: str
    terms: list[str]
    dates: list[NamedDate]
    periods: list[tuple[date, date]]
    today: date
    asks_when: bool
    unfamiliar: float
    meaning: Meaning | None


def read_query(text: str, *, embedder: Embedder | None, today: date) -> Query:
    letters = [letter for letter in fold(text) if letter.isalpha()]
    return Query(
        text=text,
        terms=(content_terms(text) or list(dict.fromkeys(terms(text))))[:MOST_TERMS],
        dates=list(dict.fromkeys(named_dates(text)))[:4],
        periods=relative_days(text, today=today)[:4],
        today=today,
        asks_when=bool(_ASKS_WHEN.search(text)),
        # An English model reads other scripts badly, so their keywords have to count for more.
        unfamiliar=sum(not letter.isascii() for letter in letters) / max(len(letters), 1),
        meaning=_meaning(text, embedder) if embedder and terms(text) else None,
    )


def _meaning(text: str, embedder: Embedder) -> Meaning | None:
    windows = embedder.windows(text)
    ids = windows[0].token_ids
    if not ids:
        return None
    words = [(terms(piece) or [""])[0] for piece in _PIECE.findall(text)[: len(ids)] for _ in embedder.token_ids(piece)]
    words += [""] * (len(ids) - len(words))
    return Meaning(
        vector=unit(np.mean([window.vector for window in windows], axis=0)),
        tokens=windows[0].token_vectors,
        words=[
            word if is_telling(piece) else "" for word, piece in zip(words, embedder.token_texts(ids), strict=False)
        ],
    )
