"""The downloads that the page and the API both offer. Each is built on disk, so its size costs no memory."""

import tempfile
from collections.abc import Callable
from typing import IO

from django.http import FileResponse
from django.utils.text import slugify

from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.web.pages import file_response
from rooms.archive.exporting import export_project
from rooms.archive.notes_files import WRITERS


def archive_download(engagement: Engagement) -> FileResponse:
    return _download(
        engagement, lambda file: export_project(engagement=engagement, to=file), ".loomworks.zip", "application/zip"
    )


def notes_download(engagement: Engagement, form: str) -> FileResponse:
    if form not in WRITERS:
        raise NotFound(f"Notes can be downloaded as {' or '.join(WRITERS)}.")
    write, content_type = WRITERS[form]
    return _download(engagement, lambda file: write(engagement, file), f"-notes.{form}", content_type)


def _download(
    engagement: Engagement, write: Callable[[IO[bytes]], None], ending: str, content_type: str
) -> FileResponse:
    file = tempfile.TemporaryFile()  # noqa: SIM115 - the response closes it
    write(file)
    file.seek(0)
    name = slugify(engagement.name, allow_unicode=True) or "project"
    return file_response(file, name=name + ending, content_type=content_type)
