"""Finding a model's quotation in the text that it claims to quote."""

import re
import unicodedata

from loomworks.inference.comparison.verdicts import Span
from loomworks.language.words import terms

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "‑": "-"})


def find_quotation(quotation: str, text: str) -> Span | None:
    """Where the quotation stands in the text, as whole words. Only spacing and the style of quotes may differ."""
    wanted = unicodedata.normalize("NFC", quotation).translate(_TYPOGRAPHY).split()
    if not terms(quotation):
        return None
    pattern = r"\s+".join(map(re.escape, wanted))
    edges = rf"(?<![A-Za-z0-9](?=[A-Za-z0-9])){pattern}(?!(?<=[A-Za-z0-9])[A-Za-z0-9])"
    match = re.search(edges, text.translate(_TYPOGRAPHY))
    return match.span() if match else None
