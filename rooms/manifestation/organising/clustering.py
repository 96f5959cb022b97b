"""Splits notes into topics by repeated halving, which costs n log n and always gives the same answer."""

import math
import zlib
from collections import Counter
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from loomworks.inference.local import Vectors, unit
from rooms.manifestation.organising.material import Note

Rows = NDArray[np.intp]
# One unit row for each note, or None while there is no embedding model.
Embed = Callable[[list[Note]], Vectors | None]

WORD_DIMENSIONS = 256
SMALLEST_TOPIC = 3
ROUNDS = 8
# Settling compares every note with every topic, so it is done within branches of at most this size.
SETTLE_WITHIN = 600


def vectors_of(notes: list[Note], embed: Embed) -> Vectors:
    """Meaning and shared words side by side: words keep a topic tight enough to have a name."""
    frequency = Counter(stem for note in notes for stem in note.stems)
    words = np.zeros((len(notes), WORD_DIMENSIONS), dtype=np.float32)
    for row, note in enumerate(notes):
        for stem in sorted(note.stems):
            if frequency[stem] > 1:
                code = zlib.crc32(stem.encode())
                words[row, code % WORD_DIMENSIONS] += math.log(1 + len(notes) / frequency[stem]) * (-1) ** (code >> 31)
    meaning = embed(notes)
    return unit(words) if meaning is None else unit(np.hstack([meaning, 0.5 * unit(words)]))


def largest_topic(total: int) -> int:
    return max(7, min(60, round(2 * math.sqrt(total))))


def cluster(vectors: Vectors) -> list[list[int]]:
    """Row numbers by topic, with related topics next to each other."""
    limit = largest_topic(len(vectors))
    topics: list[Rows] = []
    for branch in _split(vectors, np.arange(len(vectors)), SETTLE_WITHIN):
        topics += _settle(vectors, _split(vectors, branch, limit))
    return [sorted(topic.tolist()) for topic in topics]


def _split(vectors: Vectors, rows: Rows, limit: int) -> list[Rows]:
    if len(rows) <= limit:
        return [rows]
    centred = vectors[rows] - vectors[rows].mean(axis=0)
    direction = centred[np.argmax(np.einsum("ij,ij->i", centred, centred))]
    for _ in range(ROUNDS):
        direction = unit(centred.T @ (centred @ direction))
    along = centred @ direction
    del centred
    left = along < 0
    if min(left.sum(), (~left).sum()) < max(SMALLEST_TOPIC, len(rows) // 10):
        left = np.argsort(np.argsort(along, kind="stable")) < len(rows) // 2
    return _split(vectors, rows[left], limit) + _split(vectors, rows[~left], limit)


def _settle(vectors: Vectors, topics: list[Rows]) -> list[Rows]:
    """Lets a note that an early cut put on the wrong side move to the topic nearest to it."""
    rows = np.concatenate(topics)
    own = vectors[rows]
    for _ in range(ROUNDS):
        kept = [topic for topic in topics if len(topic) >= SMALLEST_TOPIC] or topics
        centres = unit(np.stack([vectors[topic].mean(axis=0) for topic in kept]))
        nearest = np.argmax(own @ centres.T, axis=1)
        topics = [rows[nearest == index] for index in np.unique(nearest)]
    limit = 2 * largest_topic(len(vectors))
    return [part for topic in topics for part in _split(vectors, topic, limit)]
