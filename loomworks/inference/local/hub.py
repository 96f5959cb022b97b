"""Downloading a model's files. This is the local models' only use of the network."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from loomworks.inference.local.catalogue import Source
from loomworks.inference.local.conversion import SOURCE_FILES, WEIGHTS, UnusableModel


def download(source: Source, *, into: Path, on_progress: Callable[[int], None]) -> Path:
    """The folder that holds the files: the hub's own cache if they are there already. Progress is in percent."""
    from huggingface_hub import constants, hf_hub_download, try_to_load_from_cache  # noqa: PLC0415
    from huggingface_hub.errors import RemoteEntryNotFoundError  # noqa: PLC0415
    from tqdm import tqdm  # noqa: PLC0415

    class Progress(tqdm):
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), disable=True)

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            on_progress(int(100 * self.n / self.total) if self.total else 0)

    # The client reads these once, on import. Xet is a native downloader that talks to further hosts.
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_XET = True
    cached = [try_to_load_from_cache(source.repository, file, revision=source.revision) for file in SOURCE_FILES]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    for file in SOURCE_FILES:
        try:
            progress = Progress if file == WEIGHTS else None
            hf_hub_download(source.repository, file, revision=source.revision, local_dir=into, tqdm_class=progress)
        except RemoteEntryNotFoundError as error:
            raise UnusableModel(f"it has no {file}") from error
    return into
