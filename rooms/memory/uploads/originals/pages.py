"""A PDF's page as a picture."""

import io
import re
from contextlib import closing

import pypdfium2
from PIL import Image, ImageOps

from loomworks.errors import NotFound
from rooms.memory.uploads.models import Upload
from rooms.memory.uploads.readers.pdf.document import PDFIUM_LOCK
from rooms.memory.uploads.selectors import original_bytes

LONGEST_SIDE = 1_600  # Pixels, whatever size the page claims to be.
MARGIN = 24
MOST_PAGES_OF_A_NOTE = 5
PAGES = re.compile(r"\bpages? (\d+)(?:[–-](\d+))?")


def pages_in(locator: str) -> range:
    if (named := PAGES.search(locator)) is None:
        return range(0)
    first = int(named[1])
    return range(first, int(named[2] or first) + 1)[:MOST_PAGES_OF_A_NOTE]


def page_picture(upload: Upload, number: int) -> io.BytesIO:
    if upload.format != "pdf":
        raise NotFound("Only a PDF that has been read has pages to show.")
    data, picture = original_bytes(upload), io.BytesIO()
    with PDFIUM_LOCK, closing(pypdfium2.PdfDocument(data)) as document:
        if not 1 <= number <= len(document):
            raise NotFound(f"There is no page {number:,}: the file has {len(document):,}.")
        with closing(document[number - 1]) as page, closing(page.render(LONGEST_SIDE / max(page.get_size()))) as drawn:
            image = drawn.to_pil().convert("RGB")
    _without_margins(image).save(picture, "PNG", compress_level=3)
    picture.seek(0)
    return picture


def _without_margins(page: Image.Image) -> Image.Image:
    """The pane is narrow, and blank paper would only make the print smaller."""
    left, top, right, bottom = ImageOps.invert(page).getbbox() or (0, 0, page.width, page.height)
    right = max(right, left + page.width // 2)
    return page.crop(
        (
            max(0, left - MARGIN),
            max(0, top - MARGIN),
            min(page.width, right + MARGIN),
            min(page.height, bottom + MARGIN),
        )
    )
