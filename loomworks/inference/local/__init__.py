"""The local models: no key, no database, and no network once they are on disk.

Each accessor gives None until its model is ready, and never waits for a download.
"""

from loomworks.inference.local.catalogue import (
    EMBEDDER,
    ENTAILER,
    MULTILINGUAL,
    READER,
    RERANKER,
    ROLES,
    Role,
    model_name,
)
from loomworks.inference.local.embedding import Embedder, Vectors, Window, unit
from loomworks.inference.local.entailment import Entailer, Entailment
from loomworks.inference.local.registry import embedder, entailer, multilingual_embedder, reader, reranker
from loomworks.inference.local.relevance import Reranker
from loomworks.inference.local.spans import AnswerSpan, Reader
from loomworks.inference.local.store import ModelStatus, fetch, model_status, pending_models

__all__ = [
    "EMBEDDER",
    "ENTAILER",
    "MULTILINGUAL",
    "READER",
    "RERANKER",
    "ROLES",
    "AnswerSpan",
    "Embedder",
    "Entailer",
    "Entailment",
    "ModelStatus",
    "Reader",
    "Reranker",
    "Role",
    "Vectors",
    "Window",
    "embedder",
    "entailer",
    "fetch",
    "model_name",
    "model_status",
    "multilingual_embedder",
    "pending_models",
    "reader",
    "reranker",
    "unit",
]
