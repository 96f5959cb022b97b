"""The jobs that local models do, and which model does each."""

import hashlib
import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from django.conf import ENVIRONMENT_VARIABLE, settings

from loomworks.inference.local.conversion import SOURCE_FILES

OFF = ("", "off")
SAMPLE_BYTES = 1_000_000


@dataclass(frozen=True)
class Role:
    setting: str
    title: str
    default: str
    revision: str
    # What people get while the model is missing. It finishes "Until then, ...".
    without: str
    # How many numbers the layers after the encoder must give. An embedder uses none of them.
    outputs: int | None = None
    on_demand: bool = False
    precision: str = "int8"
    # Whether it is used so often that a web process should keep it between requests.
    lingers: bool = False


EMBEDDER = Role(
    setting="EMBEDDING_MODEL",
    title="search model",
    default="sentence-transformers/all-MiniLM-L6-v2",
    revision="1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    without="search uses keywords only",
    precision="float32",  # Rounding to int8 cost search nearly a point of recall.
    lingers=True,
)
RERANKER = Role(
    setting="RERANKING_MODEL",
    title="ranking model",
    default="cross-encoder/ms-marco-MiniLM-L6-v2",
    revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
    without="answers rest on search's own order",
    outputs=1,
    lingers=True,
)
READER = Role(
    setting="READING_MODEL",
    title="reading model",
    default="deepset/tinyroberta-squad2",
    revision="12b287c9df677e28b07f0a023850dba68c997dbf",
    without="an answer may quote a note that is only related to the question",
    outputs=2,
)
ENTAILER = Role(
    setting="ENTAILMENT_MODEL",
    title="comparing model",
    default="cross-encoder/nli-MiniLM2-L6-H768",
    revision="b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    without="texts are compared by their words and figures only",
    outputs=3,
)
MULTILINGUAL = Role(
    setting="MULTILINGUAL_MODEL",
    title="model for other languages",
    default="sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    revision="e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    without="a question finds only notes in its own language",
    on_demand=True,
)
ROLES = (EMBEDDER, RERANKER, READER, ENTAILER, MULTILINGUAL)


@dataclass(frozen=True)
class Source:
    """A folder, or a name on the hub with an optional revision."""

    repository: str
    revision: str | None = None
    folder: Path | None = None
    precision: str = "int8"

    @property
    def name(self) -> str:
        return f"{self.repository}@{self.revision}" if self.revision else self.repository


def source_of(role: Role) -> Source | None:
    """None if the role is turned off."""
    in_django = settings.configured or ENVIRONMENT_VARIABLE in os.environ
    chosen = getattr(settings, role.setting, "default") if in_django else "default"
    if chosen in OFF:
        return None
    return _read_source(role.default if chosen == "default" else chosen, role.precision)


@cache
def _read_source(name: str, precision: str) -> Source:
    repository, _, revision = name.partition("@")
    if name.startswith((".", "~", "/")) or repository.count("/") > 1 or Path(name).is_dir():
        folder = Path(name).expanduser().resolve()
        # Other weights in the same folder are another model, from the next start. Sizes alone would not tell, and
        # times differ between machines, so the ends of each file are read.
        ends = b"".join(_ends(folder / file) for file in SOURCE_FILES)
        return Source(name, hashlib.sha256(ends).hexdigest()[:16], folder, precision)
    pinned = {role.default: role.revision for role in ROLES}
    return Source(repository, revision or pinned.get(repository), None, precision)


def _ends(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            start = opened.read(SAMPLE_BYTES)
            opened.seek(-len(start), os.SEEK_END)
            return start + opened.read()
    except OSError:
        return b""


def model_name(role: Role) -> str:
    """What stored vectors and answers are marked with. It is empty if the role is turned off."""
    return source.name if (source := source_of(role)) else ""
