"""Text to vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from loomworks.inference.local.runtime import Network, window_starts
from loomworks.inference.local.runtime import Vectors as Vectors

# Sentence models are trained on short passages, and blur what comes late in a long one.
WINDOW_TOKENS = 126
WINDOW_OVERLAP = 24


@dataclass(frozen=True)
class Window:
    """One pass of the model: a unit vector for the passage, and one for each of its tokens."""

    vector: Vectors
    token_ids: list[int]
    token_vectors: Vectors


def unit(rows: Vectors) -> Vectors:
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12), dtype=np.float32)


class Embedder:
    def __init__(self, name: str, network: Network) -> None:
        self.name = name
        self.dimensions = network.dimensions
        self._network = network

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit row for each text. A long text gets the mean of its windows; nothing is cut."""
        rows = np.empty((len(texts), self.dimensions), dtype=np.float32)
        for row, text in enumerate(texts):
            rows[row] = np.mean([window.vector for window in self.windows(text)], axis=0)
        return unit(rows)

    def windows(self, text: str, *, context: str = "") -> list[Window]:
        """Overlapping windows that cover the whole text, each read after the context."""
        lead = self.token_ids(context)[-WINDOW_OVERLAP:] if context else []
        ids, size = self.token_ids(text), WINDOW_TOKENS - len(lead)
        starts = window_starts(len(ids), size=size, overlap=WINDOW_OVERLAP)
        return [self._window(lead + ids[start : start + size]) for start in starts]

    def token_ids(self, text: str) -> list[int]:
        return self._network.token_ids(text)

    def token_texts(self, ids: Sequence[int]) -> list[str]:
        return self._network.token_texts(ids)

    def _window(self, ids: list[int]) -> Window:
        states = self._network.states(ids)
        return Window(vector=unit(states.mean(axis=0)), token_ids=ids, token_vectors=unit(states[1:-1]))
