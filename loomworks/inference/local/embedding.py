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
        windows = [(row, ids) for row, text in enumerate(texts) for ids in self._window_ids(text, "")]
        vectors = np.empty((len(windows), self.dimensions), dtype=np.float32)
        for number, states in self._network.states_of_each([ids for _, ids in windows]):
            vectors[number] = states.mean(axis=0)
        rows = np.zeros((len(texts), self.dimensions), dtype=np.float32)
        np.add.at(rows, np.array([row for row, _ in windows], dtype=np.intp), unit(vectors))
        return unit(rows)

    def windows(self, text: str, *, context: str = "") -> list[Window]:
        """Overlapping windows that cover the whole text, each read after the context."""
        return [self._window(ids) for ids in self._window_ids(text, context)]

    def token_ids(self, text: str) -> list[int]:
        return self._network.token_ids(text)

    def token_texts(self, ids: Sequence[int]) -> list[str]:
        return self._network.token_texts(ids)

    def _window_ids(self, text: str, context: str) -> list[list[int]]:
        lead = self.token_ids(context)[-WINDOW_OVERLAP:] if context else []
        ids, size = self.token_ids(text), WINDOW_TOKENS - len(lead)
        return [lead + ids[at : at + size] for at in window_starts(len(ids), size=size, overlap=WINDOW_OVERLAP)]

    def _window(self, ids: list[int]) -> Window:
        states = self._network.states(ids)
        return Window(vector=unit(states.mean(axis=0)), token_ids=ids, token_vectors=unit(states[1:-1]))
