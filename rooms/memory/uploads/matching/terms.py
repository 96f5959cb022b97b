"""Find the passages that share words with another, in time that does not grow with their number."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping

# A word that more passages than this share says little about which of them is meant.
COMMON = 40


class TermIndex:
    def __init__(self, passages: Mapping[int, set[str]]) -> None:
        holders: dict[str, list[int]] = defaultdict(list)
        for index, words in passages.items():
            for word in words:
                holders[word].append(index)
        self.holders = {word: indexes for word, indexes in holders.items() if len(indexes) <= COMMON}

    def sharing(self, words: Iterable[str]) -> Counter[int]:
        """How many of the words each passage has."""
        return Counter(index for word in sorted(words) for index in self.holders.get(word, ()))
