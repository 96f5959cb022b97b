"""Finding, downloading and loading the model. Every process sees the same status, through the cache folder."""

import hashlib
import logging
import os
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from django.conf import ENVIRONMENT_VARIABLE, settings
from filelock import FileLock, Timeout
from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import RemoteEntryNotFoundError

from loomworks.inference.embeddings.embedder import Embedder

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
NO_MODEL = ("", "off")
TOKENIZER = "tokenizer.json"
WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")

logger = logging.getLogger(__name__)
_loaded: dict[str, Embedder] = {}
_unreadable: dict[str, str] = {}
_loading = threading.Lock()


@dataclass(frozen=True)
class ModelStatus:
    state: Literal["ready", "waiting", "downloading", "unavailable", "off"]
    message: str

    @property
    def ready(self) -> bool:
        return self.state == "ready"

    @property
    def expected(self) -> bool:
        """Whether the model is here or on its way, so that it is worth waiting for vectors."""
        return self.state in ("ready", "waiting", "downloading")


def model_name() -> str:
    in_django = settings.configured or ENVIRONMENT_VARIABLE in os.environ
    return str(getattr(settings, "EMBEDDING_MODEL", DEFAULT_MODEL)) if in_django else DEFAULT_MODEL


def current_embedder() -> Embedder | None:
    """The process's one embedder, or None until the model is on disk. It never downloads."""
    name = model_name()
    if name not in _loaded and name not in _unreadable and (files := _files(name)):
        with _loading:
            if name not in _loaded:
                _load(name, *files)
    return _loaded.get(name)


def model_is_on_disk() -> bool:
    """Without loading it."""
    return _files(model_name()) is not None


def model_status() -> ModelStatus:
    name = model_name()
    if name in NO_MODEL:
        return ModelStatus("off", "The search model is turned off, so search uses keywords only.")
    if current_embedder():
        return ModelStatus("ready", "Search uses keywords and meaning.")
    if _is_folder(name) or name in _unreadable:
        return _unavailable(_unreadable.get(name, f"{name} does not hold {TOKENIZER} and an ONNX model"))
    if _is_downloading(name):
        return ModelStatus("downloading", "The search model is downloading. Until then, search uses keywords only.")
    try:
        return _unavailable(_marker(name, "failed").read_text())
    except OSError:
        return ModelStatus("waiting", "The search model is not downloaded yet, so search uses keywords only.")


def fetch_model() -> bool:
    """Download the model unless it is here, and say whether it is. A failure is recorded, never raised."""
    name = model_name()
    if name in NO_MODEL or _is_folder(name) or _files(name):
        return _files(name) is not None
    try:
        _marker(name, "lock").parent.mkdir(parents=True, exist_ok=True)
        with FileLock(_marker(name, "lock")):
            if not _files(name):
                _download_or_record(name)
    except OSError as error:
        _unreadable[name] = f"its cache folder cannot be written ({error.strerror})"
    return _files(name) is not None


def _download_or_record(name: str) -> None:
    logger.info("Downloading the search model %s", name)
    try:
        _download(name)
    except Exception as error:  # The hub's client raises many unrelated types; all mean "keywords for now".
        logger.warning("The search model %s could not be downloaded: %s", name, error)
        _marker(name, "failed").write_text(f"{name} could not be downloaded")
    else:
        logger.info("The search model is ready")
        _marker(name, "failed").unlink(missing_ok=True)


def _download(name: str) -> None:
    hf_hub_download(name, TOKENIZER)
    for weights in WEIGHTS:
        try:
            hf_hub_download(name, weights)
        except RemoteEntryNotFoundError:
            continue
        return
    raise FileNotFoundError(f"{name} has no ONNX weights")


def _load(name: str, weights: Path, tokenizer: Path) -> None:
    try:
        _loaded[name] = Embedder(name=name, weights=weights, tokenizer=tokenizer)
    except Exception:  # onnxruntime's errors share no base class.
        logger.exception("The search model %s could not be loaded", name)
        _unreadable[name] = f"the files of {name} could not be loaded"


def _files(name: str) -> tuple[Path, Path] | None:
    if name in NO_MODEL or not (tokenizer := _file(name, TOKENIZER)):
        return None
    weights = next(filter(None, (_file(name, candidate) for candidate in WEIGHTS)), None)
    return (weights, tokenizer) if weights else None


def _file(name: str, file: str) -> Path | None:
    found = Path(name).expanduser() / file if _is_folder(name) else try_to_load_from_cache(name, file)
    return Path(found) if isinstance(found, str | Path) and Path(found).is_file() else None


def _is_folder(name: str) -> bool:
    return name.startswith((".", "~")) or name.count("/") > 1 or Path(name).is_absolute() or Path(name).is_dir()


def _is_downloading(name: str) -> bool:
    try:
        with FileLock(_marker(name, "lock"), timeout=0):
            return False
    except Timeout:
        return True
    except OSError:
        return False


def _marker(name: str, kind: str) -> Path:
    return (
        Path(constants.HF_HUB_CACHE) / ".locks" / f"loomworks-{hashlib.sha256(name.encode()).hexdigest()[:16]}.{kind}"
    )


def _unavailable(reason: str) -> ModelStatus:
    return ModelStatus("unavailable", f"Search uses keywords only, because the search model is missing: {reason}.")
