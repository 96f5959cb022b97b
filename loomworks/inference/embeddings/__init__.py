"""Local sentence embeddings: no key, no PyTorch, and no network once the model is on disk."""

from loomworks.inference.embeddings.embedder import Embedder, Vectors, Window
from loomworks.inference.embeddings.store import (
    ModelStatus,
    current_embedder,
    fetch_model,
    model_is_on_disk,
    model_name,
    model_status,
)

__all__ = [
    "Embedder",
    "ModelStatus",
    "Vectors",
    "Window",
    "current_embedder",
    "fetch_model",
    "model_is_on_disk",
    "model_name",
    "model_status",
]
