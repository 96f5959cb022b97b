"""Words, stems and sentences. The word lists are English; other languages are split but not stemmed."""

import re
from functools import lru_cache

from loomworks.language import words as search_words

URL = re.compile(r"\s*\(https?://[^\s)]+\)|https?://\S+")
_CJK = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{_CJK}]{{1,2}}|[^\W_{_CJK}]+(?:[-'’][^\W_{_CJK}]+)*")
STOP_WORDS = frozenset(
    re.findall(
        r"\S+",
        """a about above across after again against all almost along already also although always am among an and
        another any anyone anything are around as at be because been before being below between both but by can cannot
        could did do does doing don't done down due during each either else even ever every few for from further had
        has have having he her here hers herself him himself his how however i i'm i've if in including instead into is
        it it's its itself just least less like many may me might more most much must my myself neither no nor not now
        of off often on once one oneself only onto or other others our ours out over own per rather really same shall
        she should since so some someone something still such than that the their theirs them themselves then there
        these they this those though through thus to together too toward towards under until up upon us very via was we
        well were what when where whether which while who whom whose why will with within without would yet you your""",
    )
)


@lru_cache(maxsize=100_000)
def stem(word: str) -> str:
    return search_words.stem(search_words.fold(word))


def stems(text: str) -> list[str]:
    return [stem(word) for word in WORD.findall(URL.sub(" ", text)) if word.casefold() not in STOP_WORDS]


def sentences(text: str) -> list[str]:
    found: list[str] = []
    for piece in (text[start:end].strip() for start, end in search_words.sentence_spans(text)):
        if found and re.search(r"\b[A-Z]\.$", found[-1][-3:]):  # An initial, as in "J. Smith".
            found[-1] += f" {piece}"
        else:
            found.append(piece)
    return found


def capitalised(text: str) -> str:
    """Raises the first letter, unless the word is spelt like "iPhone" or "pH"."""
    first = text.split(" ", 1)[0]
    return text[:1].upper() + text[1:] if first.islower() and "://" not in first else text
