"""An uploaded logo is decoded and written again as a small PNG, so that only its pixels reach a document."""

from io import BytesIO
from typing import IO

from PIL import Image, ImageOps

from loomworks.errors import Invalid, TooLarge

MOST_BYTES = 5 * 2**20
MOST_PIXELS = 25_000_000
STORED_SIZE = (900, 300)


def clean_logo(upload: IO[bytes]) -> bytes:
    content = upload.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise TooLarge(f"The logo is over the limit of {MOST_BYTES // 2**20} MB.")
    too_many_pixels = Invalid(f"The logo has more than {MOST_PIXELS // 10**6} million pixels.", code="bad_logo")
    try:
        original = Image.open(BytesIO(content), formats=["PNG", "JPEG", "WEBP", "GIF"])
        if original.width * original.height > MOST_PIXELS:
            raise too_many_pixels
        picture = ImageOps.exif_transpose(original).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_many_pixels from None
    except (OSError, ValueError, SyntaxError):
        raise Invalid("The logo is not a whole PNG, JPEG, WebP or GIF picture.", code="bad_logo") from None
    picture.thumbnail(STORED_SIZE)
    picture.info.clear()
    picture.save(stored := BytesIO(), "PNG")
    return stored.getvalue()
