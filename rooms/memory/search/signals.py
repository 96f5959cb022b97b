"""What can be known about every note at once, cheaply: keywords, subject and dates."""

import math
from dataclasses import dataclass
from datetime import date

import numpy as np

from loomworks.inference.local import Vectors
from loomworks.language.periods import WEEKDAYS
from loomworks.language.words import terms
from rooms.memory.search.index import Index, Mask, View
from rooms.memory.search.postings import Slots
from rooms.memory.search.query import Query

# BM25's constants. Notes are short, so their length says less than a document's does.
SATURATION, LENGTH_EFFECT = 1.2, 0.4
DAYS_TO_FADE = 7
SAVED_DATE_SHARE = 0.5
MOST_YEARS = 10
_EPOCH = date(1970, 1, 1).toordinal()
_TIME_TERMS = terms(
    "yesterday today tomorrow tonight ago last next week weekend month year recently since deadline "
    + " ".join(WEEKDAYS)
)


@dataclass(frozen=True)
class Keywords:
    """`bm25` and `coverage` are shares of what the query's terms are worth, by rarity."""

    bm25: Vectors
    coverage: Vectors
    rarity: dict[str, float]
    holders: dict[str, Slots]


def rarity(holders: int, *, among: int) -> float:
    return math.log(1 + (among - holders + 0.5) / (holders + 0.5))


def match_keywords(index: Index, view: View, query: Query) -> Keywords:
    found = {term: index.occurrences(term, view) for term in query.terms}
    worth = {term: rarity(len(slots), among=view.count) for term, (slots, _) in found.items()}
    total = sum(worth.values())
    bm25, coverage = np.zeros(len(index), np.float32), np.zeros(len(index), np.float32)
    for term, (slots, counts) in found.items():
        length = 1 - LENGTH_EFFECT + LENGTH_EFFECT / view.mean_length * index.columns["length"][slots]
        bm25[slots] += worth[term] / total * (SATURATION + 1) * counts / (counts + SATURATION * length)
        coverage[slots] += worth[term] / total
    return Keywords(bm25, coverage, worth, {term: slots for term, (slots, _) in found.items()})


def figures_held(index: Index, query: Query, keywords: Keywords) -> Vectors:
    """The share of the query's worth that a note holds in figures. The model sees little of 12500 in 12,500."""
    held, total = np.zeros(len(index), np.float32), sum(keywords.rarity.values())
    dated = {str(part) for named in query.dates for part in (named.year, named.day)}
    for term, slots in keywords.holders.items():
        if term.isdigit() and term not in dated:
            held[slots] += keywords.rarity[term] / total
    return held**2  # Decisive where the figure is the query, and slight in a long question.


def shares_subject(index: Index, query: Query) -> Mask:
    asked = np.zeros(len(index.vocabulary.terms) + 1, bool)
    asked[[index.vocabulary.numbers[term] for term in query.terms if term in index.vocabulary.numbers]] = True
    return asked[index.columns["subject"]]


def speaks_of_time(index: Index, view: View, query: Query) -> Mask:
    found = np.zeros(len(index), bool)
    for term in _TIME_TERMS if query.asks_when else ():
        found[index.occurrences(term, view)[0]] = True
    return found


def date_nearness(index: Index, query: Query) -> Vectors:
    """1 for a note that names a day in the period asked about, fading with distance. Being saved then counts less."""
    nearness = np.zeros(len(index), np.float32)
    if not query.dates and not query.periods:
        return nearness
    slots, firsts, lasts = index.dates.T
    saved = index.columns["saved_at"] // 86_400 + _EPOCH
    # A date with no year may be in any year that the notes speak of.
    days = np.unique(firsts).tolist() if any(not named.year for named in query.dates) else []
    years = sorted({date.fromordinal(day).year for day in days})[-MOST_YEARS:]
    named = {d.days(default_year=year) for d in query.dates for year in (*years, query.today.year)}
    for first, last in ((a.toordinal(), b.toordinal()) for a, b in (*named, *query.periods)):
        gap = np.maximum(np.maximum(firsts - last, first - lasts), 0).astype(np.float32)
        np.maximum.at(nearness, slots, np.exp(-np.minimum(gap / DAYS_TO_FADE, 30)))
        np.maximum(nearness, np.float32(SAVED_DATE_SHARE) * ((first <= saved) & (saved <= last)), out=nearness)
    return nearness
