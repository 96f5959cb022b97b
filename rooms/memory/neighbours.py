"""The nearest in words among a few thousand notes that search does not cover: held, corrected or just saved."""

from collections import defaultdict
from collections.abc import Iterable

from loomworks.language.words import content_terms
from rooms.memory.models import AssertionVersion

# A word that more notes have than this tells little, and only its newest holders are counted.
MOST_HOLDERS = 40
LEAST_SHARE = 1 / 3


class Neighbours:
    def __init__(self, versions: Iterable[AssertionVersion]) -> None:
        self._versions: list[AssertionVersion] = []
        self._terms: list[frozenset[str]] = []
        self._holders: dict[str, list[int]] = defaultdict(list)
        for version in versions:
            self.add(version)

    def add(self, version: AssertionVersion) -> None:
        terms = frozenset(content_terms(version.content))
        for term in terms:
            self._holders[term].append(len(self._versions))
        self._versions.append(version)
        self._terms.append(terms)

    def of(self, text: str, *, limit: int) -> list[AssertionVersion]:
        """Nearest first, by the rare words that they share."""
        terms = frozenset(content_terms(text))
        scores: dict[int, float] = defaultdict(float)
        for term in sorted(terms):
            holders = self._holders.get(term, ())
            for at in holders[-MOST_HOLDERS:]:
                scores[at] += 1 / len(holders)
        nearest = sorted(scores, key=lambda at: (-scores[at], -at))[:limit]
        return [
            self._versions[at]
            for at in nearest
            if len(terms & self._terms[at]) >= LEAST_SHARE * min(len(terms), len(self._terms[at]))
        ]
