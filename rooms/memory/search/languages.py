"""Search by the meaning of single sentences, in any language."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

import numpy as np

from loomworks.engagements.models import Engagement
from loomworks.inference import local
from loomworks.inference.local import Embedder, Vectors, unit
from rooms.memory.models import AssertionVersion
from rooms.memory.search.cache import Head, current_index, raw_batches
from rooms.memory.search.encoding import encode_sentences
from rooms.memory.search.index import Index
from rooms.memory.search.loading import load_versions
from rooms.memory.search.models import IndexState, SentenceVectors
from rooms.memory.search.selectors import Filters, allowed_by, view_for
from rooms.memory.search.vectors import VectorTable


def nearest_in_any_language(
    *, engagement: Engagement, embedder: Embedder, vector: Vectors, filters: Filters, limit: int
) -> tuple[list[AssertionVersion], int]:
    """The notes with the nearest sentences, and how many notes have not been read yet."""
    with current_index(engagement.id, local.embedder()) as (index, head):
        through, table = _catch_up(index, head, engagement.id, embedder)
        view = view_for(index, head, filters)
        cosines = table.scan(vector, slots=len(index)) * allowed_by(index, view, filters)
        slots = np.flatnonzero(cosines > 0)
        keys = [index.keys[slot] for slot in slots[np.argsort(-cosines[slots], kind="stable")[:limit]]]
        unread = int(np.count_nonzero(view.standing & (index.columns["since"] > through)))
    versions = load_versions(engagement.id, keys)
    return [versions[key] for key in keys if key in versions], unread


def sentence_vectors(versions: Sequence[AssertionVersion], *, embedder: Embedder) -> list[Vectors]:
    """For each of one project's saved versions, a unit row for each sentence. What is not stored is embedded here."""
    positions: list[Any] = [version.status.committed_position for version in versions]
    stored: dict[int, Any] = {}
    if versions and IndexState.objects.filter(engagement=versions[0].engagement_id, sentence_model=embedder.name):
        rows = SentenceVectors.objects.filter(engagement=versions[0].engagement_id, position__in=positions)
        stored = dict(rows.values_list("position", "rows"))
    blobs = [
        stored.get(position) or encode_sentences(embedder, version.content)
        for version, position in zip(versions, positions, strict=True)
    ]
    return [unit(np.frombuffer(blob, np.int8).reshape(-1, embedder.dimensions).astype(np.float32)) for blob in blobs]


def _catch_up(index: Index, head: Head, engagement_id: UUID, embedder: Embedder) -> tuple[int, VectorTable]:
    model, loaded, table = index.sentences
    through = min(head.sentences_through or 0, head.position)
    if model != embedder.name or through < loaded:
        loaded, table = 0, VectorTable(embedder.dimensions)
    stored = SentenceVectors.objects.filter(engagement_id=engagement_id, position__gt=loaded, position__lte=through)
    for batch in raw_batches(stored.values_list("position", "rows")) if through > loaded else ():
        rows = [(index.slots[key], blob) for key, blob in batch if key in index.slots]
        counts = [len(blob) // embedder.dimensions for _, blob in rows]
        joined = np.frombuffer(b"".join(blob for _, blob in rows), np.int8).reshape(-1, embedder.dimensions)
        table.add(np.repeat(np.array([slot for slot, _ in rows], np.intp), counts), joined)
    index.sentences = embedder.name, through, table
    return through, table
