"""The models on this machine's disk. Every process sees the same status, through the cache folder."""

import hashlib
import logging
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from huggingface_hub import constants

from loomworks.inference.local import hub
from loomworks.inference.local.catalogue import ENTAILER, ROLES, Role, Source, source_of
from loomworks.inference.local.conversion import FORMAT, SOURCE_FILES, UnusableModel, convert
from loomworks.inference.local.runtime import Network

State = Literal["ready", "waiting", "downloading", "preparing", "unneeded", "unavailable", "off"]

logger = logging.getLogger(__name__)
# Failures that this process met and could not, or should not, write down for the others.
faults: dict[tuple[Role, Source], str] = {}


@dataclass(frozen=True)
class ModelStatus:
    role: Role
    state: State
    percent: int = 0
    reason: str = ""

    @property
    def ready(self) -> bool:
        return self.state == "ready"

    @property
    def pending(self) -> bool:
        return self.state in ("waiting", "downloading", "preparing")

    @property
    def expected(self) -> bool:
        """Whether the model is here or on its way, so that it is worth waiting for."""
        return self.ready or self.pending

    @property
    def message(self) -> str:
        without = self.role.without
        rest = {
            "ready": "is ready.",
            "waiting": f"is waiting to be downloaded. Until then, {without}.",
            "downloading": f"is downloading ({self.percent}%). Until then, {without}.",
            "preparing": f"is being prepared. Until then, {without}.",
            "unneeded": "will be downloaded when it is first needed.",
            "unavailable": f"is missing, so {without}. {self.reason}.",
            "off": f"is turned off, so {without}.",
        }
        return f"The {self.role.title} {rest[self.state]}"


def model_status(role: Role) -> ModelStatus:
    """Without loading the model."""
    if (source := source_of(role)) is None:
        return ModelStatus(role, "off")
    if reason := faults.get((role, source)):
        return ModelStatus(role, "unavailable", reason=reason)
    folder = prepared_folder(source)
    if folder.is_dir():
        misfit = _misfit(role, source, folder)
        return ModelStatus(role, "unavailable" if misfit else "ready", reason=misfit)
    # A failure stands through the next attempt's first steps, so that a machine with no network is not "pending".
    if reason := _read(folder, "failed"):
        return ModelStatus(role, "unavailable", reason=reason)
    if _is_being_fetched(folder):
        percent = int(_read(folder, "percent") or 0)
        return ModelStatus(role, "preparing" if percent == 100 else "downloading", percent)
    if not os.access(next(parent for parent in folder.parents if parent.exists()), os.W_OK):
        return ModelStatus(role, "unavailable", reason=_unwritable(folder))
    return ModelStatus(role, "waiting" if is_wanted(role) else "unneeded")


def pending_models() -> list[ModelStatus]:
    return [status for status in map(model_status, ROLES) if status.pending]


def is_wanted(role: Role) -> bool:
    source = source_of(role)
    return source is not None and (not role.on_demand or bool(_read(prepared_folder(source), "wanted")))


def ask_for(source: Source) -> None:
    """The server looks for this mark, and fetches the model in the background."""
    _write(prepared_folder(source), "wanted", "yes")


def fetch(role: Role) -> bool:
    """Download and convert the model unless it is here, and say whether it is. A failure is recorded, never raised."""
    if (source := source_of(role)) is None:
        return False
    folder = prepared_folder(source)
    if folder.is_dir():
        return model_status(role).ready
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            faults.pop((role, source), None)
            if not folder.is_dir():
                _prepare_or_record(role, source, folder)
    except OSError:
        faults[role, source] = _unwritable(folder)
    return model_status(role).ready


def record_failure(role: Role, reason: str) -> None:
    """With no reason, the last failure is forgotten."""
    if source := source_of(role):
        _write(prepared_folder(source), "failed", reason)


def prepared_folder(source: Source) -> Path:
    return _prepared_folder(constants.HF_ASSETS_CACHE, source)


@cache
def _prepared_folder(assets: str, source: Source) -> Path:
    identity = f"{FORMAT}\n{source.name}\n{source.precision}"
    return Path(assets) / "loomworks" / hashlib.sha256(identity.encode()).hexdigest()[:16]


@cache
def _misfit(role: Role, source: Source, folder: Path) -> str:
    try:
        network = Network(folder)
    except Exception:  # Each file's reader fails in its own way.
        return damaged(folder)
    labelled = role is not ENTAILER or sorted(network.labels) == ["contradiction", "entailment", "neutral"]
    fits = labelled and role.outputs in (None, network.outputs)
    return "" if fits else f"{source.repository} is another kind of model than {role.default}"


def damaged(folder: Path) -> str:
    return f"Its files could not be loaded. Delete {folder} and restart"


def _unwritable(folder: Path) -> str:
    return f"{folder.parent} cannot be written. Set HF_HOME to a folder that can"


def _prepare_or_record(role: Role, source: Source, folder: Path) -> None:
    logger.info("Fetching the %s, %s", role.title, source.repository)
    try:
        _prepare(source, folder)
    except Exception as error:  # The hub's client and the file readers raise many unrelated types.
        logger.warning("The %s, %s, could not be fetched: %s", role.title, source.repository, error)
        _write(folder, "failed", f"{source.repository} {_cause(error, downloading=_read(folder, 'percent') != '100')}")
    else:
        logger.info("The %s is ready", role.title)
        folder.with_suffix(".failed").unlink(missing_ok=True)
    finally:
        folder.with_suffix(".percent").unlink(missing_ok=True)
        shutil.rmtree(folder.with_suffix(".partial"), ignore_errors=True)


def _prepare(source: Source, folder: Path) -> None:
    def on_progress(percent: int) -> None:
        folder.with_suffix(".failed").unlink(missing_ok=True)
        _write(folder, "percent", str(min(percent, 99)))

    downloads, partial = folder.with_suffix(".download"), folder.with_suffix(".partial")
    files = source.folder or hub.download(source, into=downloads, on_progress=on_progress)
    if missing := [file for file in SOURCE_FILES if not (files / file).is_file()]:
        raise UnusableModel(f"it has no {missing[0]}")
    _write(folder, "percent", "100")
    try:
        partial.mkdir(exist_ok=True)
        convert(files, partial, precision=source.precision)
        partial.rename(folder)
    finally:
        shutil.rmtree(downloads, ignore_errors=True)


def _cause(error: Exception, *, downloading: bool) -> str:
    if isinstance(error, UnusableModel):
        return f"cannot be used: {error}"
    if isinstance(error, OSError) and error.errno and error.strerror:
        return f"could not be {'downloaded' if downloading else 'prepared'} ({error.strerror})"
    return "could not be downloaded" if downloading else "cannot be used: its files are damaged"


def _is_being_fetched(folder: Path) -> bool:
    if not folder.with_suffix(".lock").exists():
        return False
    try:
        with FileLock(folder.with_suffix(".lock"), timeout=0):
            return False
    except Timeout:
        return True
    except OSError:
        return False


def _read(folder: Path, mark: str) -> str:
    try:
        return folder.with_suffix(f".{mark}").read_text()
    except OSError:
        return ""


def _write(folder: Path, mark: str, text: str) -> None:
    with suppress(OSError):
        if _read(folder, mark) != text:
            folder.parent.mkdir(parents=True, exist_ok=True)
            folder.with_suffix(f".{mark}").write_text(text)
