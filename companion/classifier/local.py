"""The classifier that needs no key. Until the embedding model is on disk, it goes by wording alone."""

import hashlib
import os
import tempfile
import threading
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np
from huggingface_hub.constants import HF_HOME

from companion.classifier.model import Floats, IntentModel, fit
from loomworks.inference import local
from loomworks.inference.local import Embedder

EXAMPLES = Path(__file__).parent / "examples"
# A message shows its intent in how it opens; a pasted page need not be read to its end.
LONGEST_READ = 400

_fitting = threading.Lock()


def local_label(message: str) -> tuple[str, float]:
    embedder = local.embedder()
    opening = message[:LONGEST_READ]
    vector = embedder.embed([opening])[0] if embedder else None
    with _fitting:
        model = _model(embedder)
    return max(model.probabilities(opening, vector).items(), key=lambda pair: pair[1])


def warm_up() -> None:
    """Fit now, so that nobody's first message waits for it."""
    local_label("hello")


def examples() -> list[tuple[str, str]]:
    return [
        (file.stem, line)
        for file in sorted(EXAMPLES.glob("*.txt"))
        for line in file.read_text(encoding="utf-8").splitlines()
        if line and not line.startswith("# ")
    ]


@cache
def _model(embedder: Embedder | None) -> IntentModel:
    labelled = examples()
    return fit(labelled, _vectors(embedder, [message for _, message in labelled]) if embedder else None)


def _vectors(embedder: Embedder, messages: list[str]) -> Floats:
    """Embedding the examples is the slow part of a fit, so it is kept beside the downloaded model."""
    digest = hashlib.sha256("\n".join([embedder.name, *messages]).encode()).hexdigest()[:16]
    kept = Path(HF_HOME) / "loomworks" / f"intent-examples-{digest}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(kept), np.float32)
    vectors = embedder.embed(messages)
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=kept.parent, delete=False) as partial:
            np.save(partial, vectors)
        os.replace(partial.name, kept)  # noqa: PTH105
    return vectors
