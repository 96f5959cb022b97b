"""Numbers, in figures and in English words."""

import re
from decimal import Decimal

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
NUMBER_WORDS = {word: value for value, word in enumerate(_SMALL)} | {word: 10 * at for at, word in enumerate(_TENS, 2)}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}

_UNDER_100 = rf"(?:(?:{'|'.join(_TENS)})(?:[- ](?:{'|'.join(_SMALL[1:10])})\b)?|{'|'.join(_SMALL)})\b"
_SCALE = rf"(?:{'|'.join(SCALES)})\b"
# Patterns with no groups of their own, for others to build on. Every repeat is bounded, so that time stays linear.
IN_WORDS = (
    rf"(?:{_UNDER_100}|(?:half\s)?a(?=\s{_SCALE}))(?:\s{_SCALE}(?:\s(?:and\s)?{_UNDER_100})?){{0,6}}"
    r"(?:\sand\sa\shalf\b)?"
)
IN_FIGURES = (
    r"(?:\d{1,3}(?:,\d\d){0,4}(?:,\d{3}){1,6}(?:\.\d{1,9})?|\d{1,3}(?:[.'’\u00a0\u202f\u2009]\d{3}){1,6}(?:,\d\d?)?"
    r"|\d{1,24}(?:\.\d{1,12}|,\d\d?)?|\.\d{1,9})(?!\.?\d)"
)


def read_number(written: str, *, dots_group: bool = False) -> Decimal:
    """The value of what `IN_FIGURES` or `IN_WORDS` matched. `12.500` is twelve and a half, unless `dots_group`."""
    if written[0].isalpha():
        return _from_words(written.casefold())
    figures = re.sub(r"[^\d.,]", "", written)
    whole, comma, rest = figures.rpartition(",")
    if comma and len(rest) < 3:
        return Decimal(f"{whole.replace('.', '')}.{rest}")
    if figures.count(".") > 1 or (dots_group and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", figures)):
        figures = figures.replace(".", "")
    return Decimal(figures.replace(",", ""))


def _from_words(written: str) -> Decimal:
    total = group = Decimal(0)
    for word in written.replace("-", " ").split():
        if word in NUMBER_WORDS:
            group += NUMBER_WORDS[word]
        elif word == "half":
            group += Decimal("0.5")
        elif word in SCALES:
            group = (group or Decimal(1)) * SCALES[word]
            if SCALES[word] >= 1000:
                total, group = total + group, Decimal(0)
    return total + group
