"""A note's vectors as they are stored: a byte for each dimension of a window, a bit for each of a token."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from loomworks.inference.local import Embedder, Vectors
from loomworks.language.sentences import sentences
from loomworks.language.words import STOP_WORDS, without_links

# No component of a unit sentence vector comes near 127 / SCALE. Whole numbers also make every dot product exact, so
# a ranking does not depend on the order in which a process loaded its vectors.
SCALE = 400
TOKENS_AT_ONCE = 512


@dataclass(frozen=True)
class Encoded:
    windows: bytes
    tokens: bytes


def encode_note(embedder: Embedder, *, text: str, heading: Sequence[str] = ()) -> Encoded:
    windows = embedder.windows(text, context=f"{' / '.join(heading[-2:])}:" if heading else "")
    tokens = np.concatenate([window.token_vectors for window in windows])
    pieces = embedder.token_texts([id for window in windows for id in window.token_ids])
    telling = np.array([is_telling(piece) for piece in pieces], dtype=bool)
    kept = tokens[telling] if telling.any() else windows[0].vector[None]
    return Encoded(
        windows=quantise(np.stack([window.vector for window in windows])).tobytes(),
        tokens=np.packbits(kept > 0, axis=1).tobytes(),
    )


def sentence_texts(text: str) -> list[str]:
    """One for each of `sentence_spans`, as the models read it."""
    return [" ".join(without_links(each).split()) for each in sentences(text)]


def encode_sentences(embedder: Embedder, text: str) -> bytes:
    return quantise(embedder.embed(sentence_texts(text))).tobytes()


def is_telling(piece: str) -> bool:
    """Not punctuation, a stop word or the mark for an unknown character."""
    return piece.lstrip("#▁Ġ").isalnum() and piece.lstrip("▁Ġ") not in STOP_WORDS


def quantise(vectors: Vectors) -> NDArray[np.int8]:
    return np.clip(np.rint(vectors * SCALE), -127, 127).astype(np.int8)


def best_token_matches(query_tokens: Vectors, notes: Sequence[bytes]) -> Vectors:
    """For each note and each query token, the cosine with the note's nearest token."""
    dimensions = query_tokens.shape[1]
    width = -(-dimensions // 8)
    packed = np.frombuffer(b"".join(notes), dtype=np.uint8).reshape(-1, width)
    query = quantise(query_tokens).astype(np.float32)
    dots = np.empty((len(packed), len(query)), dtype=np.float32)
    for start in range(0, len(packed), TOKENS_AT_ONCE):  # Small enough to stay in the processor's cache.
        bits = np.unpackbits(packed[start : start + TOKENS_AT_ONCE], axis=1, count=dimensions)
        np.matmul(bits.astype(np.float32), query.T, out=dots[start : start + TOKENS_AT_ONCE])
    starts = np.cumsum([0, *(len(note) // width for note in notes[:-1])])
    best = 2 * np.maximum.reduceat(dots, starts) - query.sum(axis=1)
    return np.asarray(best / (SCALE * dimensions**0.5), dtype=np.float32)
