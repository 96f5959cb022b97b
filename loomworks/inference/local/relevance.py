"""How well a passage answers a query, by a model that reads the two together."""

from collections.abc import Sequence

import numpy as np

from loomworks.inference.local.runtime import Network, Vectors, window_starts

QUERY_TOKENS = 96
WINDOW_TOKENS = 320
WINDOW_OVERLAP = 48


class Reranker:
    def __init__(self, name: str, network: Network) -> None:
        self.name = name
        self._network = network

    def scores(self, query: str, passages: Sequence[str]) -> Vectors:
        """A logit for each passage, from about -11 (unrelated) to 11. A long passage gets its best window's."""
        asked = self._network.token_ids(query)[:QUERY_TOKENS]
        return np.array([self._score(asked, passage) for passage in passages], dtype=np.float32)

    def _score(self, asked: list[int], passage: str) -> float:
        network = self._network
        ids, size = network.token_ids(passage), network.room_beside(asked, within=WINDOW_TOKENS)
        return max(
            float(network.head(network.states(asked, ids[start : start + size])[0])[0])
            for start in window_starts(len(ids), size=size, overlap=WINDOW_OVERLAP)
        )
