"""Text to vectors, with a BERT-style ONNX model."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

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
    """Safe to share between threads."""

    def __init__(self, *, name: str, weights: Path, tokenizer: Path) -> None:
        import onnxruntime  # noqa: PLC0415
        import tokenizers  # noqa: PLC0415

        options = onnxruntime.SessionOptions()
        # Several processes share few cores: a pool that spins would starve the others.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        tokenizers.set_max_threads(1)
        self.name = name
        self._session = onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])
        self._inputs = [given.name for given in self._session.get_inputs()]
        self._tokenizer = tokenizers.Tokenizer.from_file(tokenizer).compile()
        self._opening, self._closing = self._tokenizer.encode("", padding=None, truncation=None).ids
        self.dimensions = len(self._run([]).vector)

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
        starts = range(0, max(len(ids) - WINDOW_OVERLAP, 1), size - WINDOW_OVERLAP)
        return [self._run(lead + ids[start : start + size]) for start in starts]

    def token_ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(
            text, add_special_tokens=False, encode_special_tokens=True, padding=None, truncation=None
        ).ids

    def token_texts(self, ids: Sequence[int]) -> list[str]:
        return [self._tokenizer.id_to_token(id) or "" for id in ids]

    def _run(self, ids: list[int]) -> Window:
        # One passage a run: a quantised model scales by the whole batch, so batching would change the vectors.
        row = np.array([[self._opening, *ids, self._closing]], dtype=np.int64)
        given = {"input_ids": row, "attention_mask": np.ones_like(row), "token_type_ids": np.zeros_like(row)}
        states = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        return Window(vector=unit(states.mean(axis=0)), token_ids=ids, token_vectors=unit(states[1:-1]))
