"""This process's one copy of each model that it has asked for."""

import logging
import os
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from loomworks.inference.local import store
from loomworks.inference.local.catalogue import (
    EMBEDDER,
    ENTAILER,
    MULTILINGUAL,
    READER,
    RERANKER,
    Role,
    Source,
    source_of,
)
from loomworks.inference.local.embedding import Embedder
from loomworks.inference.local.entailment import Entailer
from loomworks.inference.local.relevance import Reranker
from loomworks.inference.local.runtime import Network
from loomworks.inference.local.spans import Reader

Model = TypeVar("Model")

logger = logging.getLogger(__name__)
_models: dict[tuple[Role, Source], Any] = {}
_opening = threading.Lock()


def embedder() -> Embedder | None:
    return _model(EMBEDDER, Embedder)


def reranker() -> Reranker | None:
    return _model(RERANKER, Reranker)


def reader() -> Reader | None:
    return _model(READER, Reader)


def entailer() -> Entailer | None:
    return _model(ENTAILER, Entailer)


def multilingual_embedder() -> Embedder | None:
    """The first call starts a large download, so call it only for text in another language."""
    return _model(MULTILINGUAL, Embedder)


def _model(role: Role, kind: Callable[[str, Network], Model]) -> Model | None:
    if (source := source_of(role)) is None:
        return None
    if (role, source) not in _models:
        status = store.model_status(role)
        if status.state == "unneeded":
            store.ask_for(source)
        if status.ready:
            with _opening:
                if (role, source) not in _models:
                    _open(role, source, kind)
    model: Model | None = _models.get((role, source))
    return model


def _open(role: Role, source: Source, kind: Callable[[str, Network], object]) -> None:
    folder = store.prepared_folder(source)
    try:
        network = Network(folder, lingers=role.lingers)
        model = kind(source.name, network)
        network.load()
    except Exception:  # The runtime's and the tokenizer's errors share no base class.
        logger.exception("The %s could not be loaded", role.title)
        store.faults[role, source] = store.damaged(folder)
    else:
        _models[role, source] = model


def _unlock() -> None:
    global _opening
    _opening = threading.Lock()


os.register_at_fork(after_in_child=_unlock)
