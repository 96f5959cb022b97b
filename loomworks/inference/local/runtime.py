"""One converted model, run by CTranslate2. Its weights are in memory only while it is in use."""

import atexit
import ctypes
import json
import os
import threading
import time
import weakref
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from loomworks.inference.local.conversion import DESCRIPTION, HEAD, TOKENIZER
from loomworks.line import end_turn

Vectors = NDArray[np.float32]

# Several processes share few cores, so a pass gets one thread, and two passes may run at once.
PASSES_AT_ONCE = 2
TOKENS_PER_PASS = 256
NATIVE_CALLS_AT_ONCE = 32
# Most models are let go of soon in any process: a copy of each in each would add up to gigabytes.
IDLE_SECONDS = 25

_networks: weakref.WeakSet["Network"] = weakref.WeakSet()
_native_calls = threading.Semaphore(NATIVE_CALLS_AT_ONCE)


@dataclass(frozen=True)
class Loaded:
    encoder: Any
    tokenizer: Any
    # The special tokens before, between and after a pair of texts.
    opening: list[int]
    between: list[int]
    closing: list[int]


class Network:
    """Safe to share between threads, and to use after a fork."""

    def __init__(self, folder: Path, *, lingers: bool = False) -> None:
        description = json.loads((folder / DESCRIPTION).read_text())
        self.dimensions: int = description["dimensions"]
        self.most_tokens: int = description["most_tokens"]
        self.labels: list[str] = description["labels"]
        self._second_type = min(1, description["token_types"] - 1)
        with np.load(folder / HEAD) as stored:
            arrays = list(stored.values())
        self._head = list(zip(arrays[::2], arrays[1::2], strict=True))
        self.outputs = len(self._head[-1][1]) if self._head else 0
        self._folder = folder
        self._lingers = lingers
        self._loaded: Loaded | None = None
        self._loading = threading.Lock()
        self._used_at = 0.0
        _networks.add(self)

    def token_ids(self, text: str) -> list[int]:
        # Read as plain text, so that a note which says "[SEP]" is not taken for two.
        encoding = self.load().tokenizer.encode(
            text.encode(errors="replace").decode(),
            add_special_tokens=False,
            encode_special_tokens=True,
            padding=None,
            truncation=None,
        )
        return list(encoding.ids)

    def token_texts(self, ids: Sequence[int]) -> list[str]:
        tokenizer = self.load().tokenizer
        return [tokenizer.id_to_token(id) or "" for id in ids]

    def states(self, first: list[int], second: list[int] | None = None) -> Vectors:
        """A row for each token of a text or a pair, with the special ones: one is first, and one is last."""
        if second is not None:  # Pairs are judged by the dozen. A query's one short pass is part of its turn.
            end_turn()
        loaded = self.load()
        lead = [*loaded.opening, *first, *(loaded.closing if second is None else loaded.between)]
        rest = [] if second is None else [*second, *loaded.closing]
        return next(iter(self._pass([lead + rest], [0] * len(lead) + [self._second_type] * len(rest))))

    def states_of_each(self, texts: Sequence[list[int]]) -> Iterator[tuple[int, Vectors]]:
        """Each text's number and states, in any order.

        Only texts of one length share a pass. Padding would change the rounding, and so the result.
        """
        loaded = self.load()
        for length, group in groupby(sorted((len(ids), number) for number, ids in enumerate(texts)), itemgetter(0)):
            numbers, size = [number for _, number in group], max(1, TOKENS_PER_PASS // (length + 2))
            for batch in (numbers[start : start + size] for start in range(0, len(numbers), size)):
                rows = [[*loaded.opening, *texts[number], *loaded.closing] for number in batch]
                yield from zip(batch, self._pass(rows, [0] * len(rows[0])), strict=True)

    def _pass(self, rows: list[list[int]], types: list[int]) -> Vectors:
        encoder = self.load().encoder
        with _native_calls:
            output = encoder.forward_batch(rows, token_type_ids=[types] * len(rows))
        return np.array(output.last_hidden_state, dtype=np.float32)

    def head(self, states: Vectors) -> Vectors:
        for number, (weight, bias) in enumerate(self._head):
            states = (np.tanh(states) if number else states) @ weight.T + bias
        return states

    def room_beside(self, first: list[int], *, within: int) -> int:
        """How many tokens the second text of a pair may have."""
        loaded = self.load()
        return min(within, self.most_tokens) - len(first) - len(loaded.opening + loaded.between + loaded.closing)

    def load(self) -> Loaded:
        self._used_at = time.monotonic()
        if loaded := self._loaded:
            return loaded
        with self._loading, _native_calls:
            loaded = self._loaded = self._loaded or _load(self._folder)
        return loaded

    def release(self, *, idle_for: float) -> bool:
        """A pass that is under way keeps its own reference, and ends as usual."""
        idle_for = idle_for if self._lingers else min(idle_for, IDLE_SECONDS)
        if self._loaded is None or time.monotonic() - self._used_at < idle_for:
            return False
        with _native_calls:
            self._loaded = None
        return True

    def forget_parent(self) -> None:
        if self._loaded:
            # Its threads stayed in the parent, and freeing it would wait for them for ever.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._loaded))
        self._loaded, self._loading = None, threading.Lock()


def window_starts(length: int, *, size: int, overlap: int) -> range:
    """Where overlapping windows start, so that they cover every token."""
    overlap = min(overlap, size // 2)
    return range(0, max(length - overlap, 1), size - overlap)


def release_idle(*, idle_for: float) -> int:
    return sum(network.release(idle_for=idle_for) for network in list(_networks))


def _load(folder: Path) -> Loaded:
    import ctranslate2  # noqa: PLC0415
    import tokenizers  # noqa: PLC0415

    tokenizers.set_max_threads(1)
    tokenizer = tokenizers.Tokenizer.from_file(folder / TOKENIZER).compile()
    opening, closing = tokenizer.encode("", padding=None, truncation=None).ids
    between = tokenizer.encode(("", ""), padding=None, truncation=None).ids[1:-1]
    encoder = ctranslate2.Encoder(str(folder), inter_threads=PASSES_AT_ONCE, intra_threads=1)
    return Loaded(encoder, tokenizer, [opening], list(between), [closing])


@atexit.register
def _finish_native_calls() -> None:
    """A background thread that came back from the runtime while Python was closing would abort the process."""
    for _ in range(NATIVE_CALLS_AT_ONCE):
        _native_calls.acquire(timeout=5)


def _forget_parent() -> None:
    global _native_calls
    _native_calls = threading.Semaphore(NATIVE_CALLS_AT_ONCE)
    for network in _networks:
        network.forget_parent()


os.register_at_fork(after_in_child=_forget_parent)
