"""Serving an artifact's file, for pages and the API alike."""

from django.http import FileResponse

from loomworks.errors import Conflict, NotFound
from loomworks.web.pages import file_response
from rooms.rendering.materializers.formats import FORMATS
from rooms.rendering.models import Letterhead, Render
from rooms.rendering.selectors import get_file
from rooms.rendering.specialists import SPECIALISTS


def artifact_response(render: Render, form: str, *, inline: bool = False, internal: bool = False) -> FileResponse:
    """With `internal`, the caller knows that the file may hold internal notes."""
    stored = get_file(render, form)
    if render.exposes_internal and not internal:
        raise Conflict(
            f"{render} was made for an outside reader, and holds a note that is now internal. Make a fresh draft. "
            "For the team's own use, download it from its page, or add ?internal=true.",
            code="internal_notes",
        )
    try:
        file = stored.file.storage.open(str(stored.file))
    except OSError as error:
        raise NotFound(f"That file of {render} cannot be read from the file store.", code="file_missing") from error
    title = "".join(" " if letter in ':*?<>|/\\"' else letter for letter in render.title[:100])
    name = f"{' '.join(title.split()).strip('.') or render.label}{SPECIALISTS[render.specialist].file_suffix}.{form}"
    name = f"INTERNAL {name}" if render.is_internal else name
    # Browsers download Markdown instead of showing it.
    media_type = "text/plain; charset=utf-8" if inline and form == "md" else FORMATS[form].media_type
    return file_response(file, name=name, content_type=media_type, inline=inline)


def logo_response(letterhead: Letterhead) -> FileResponse:
    if not (letterhead.logo and letterhead.logo.storage.exists(str(letterhead.logo))):
        raise NotFound("This project has no logo.")
    return file_response(letterhead.logo.open("rb"), name="logo.png", content_type="image/png", inline=True)
