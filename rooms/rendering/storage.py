"""Where artifacts' files live. Each attempt writes under names of its own, so a late worker overwrites nothing."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from uuid import uuid4

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from rooms.rendering.models import Render, RenderFile


def store(render: Render, form: str, content: bytes) -> RenderFile:
    """Writes the file. Its row is left unsaved, for the transaction that makes the render produced."""
    return RenderFile(
        engagement_id=render.engagement_id,
        render=render,
        format=form,
        file=default_storage.save(f"{_folder(render)}/{uuid4().hex}.{form}", ContentFile(content)),
        size=len(content),
        sha256=hashlib.sha256(content).hexdigest(),
    )


def stored_names(render: Render) -> set[str]:
    """Every file written for this render, whether or not its attempt finished."""
    try:
        return {f"{_folder(render)}/{name}" for name in default_storage.listdir(_folder(render))[1]}
    except (FileNotFoundError, NotImplementedError):
        return set()


def discard(names: Iterable[str]) -> None:
    for name in names:
        with suppress(OSError):  # A file left behind costs only space, and erasure still finds it.
            default_storage.delete(name)


def _folder(render: Render) -> str:
    return f"{render.engagement_id}/artifacts/{render.id}"
