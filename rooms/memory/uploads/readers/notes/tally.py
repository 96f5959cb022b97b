"""Account for every word: compare the notes with the file's plain text, and name whatever is in neither."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from rooms.memory.uploads.readers import wording
from rooms.memory.uploads.readers.blocks import Passage, Source

# Letters and figures are counted apart, so that a raised mark or a unit beside a figure changes nothing.
WORD = re.compile(r"[^\W\d_]+|\d+")
SHIFTED = re.compile("[¹²³⁰-₎]+")
MOST_NAMED = 5
MOST_SEARCHES = 2_000  # Each is a pass over all the notes.
QUOTED = 80


def warn_of_lost_words(source: Source, passages: list[Passage]) -> None:
    said = [passage.text for passage in passages]
    if damaged := [passage for passage in passages if "\ufffd" in passage.text]:
        place = damaged[0].locator or f"“{_shortened(damaged[0].text)}”"
        source.warn(f"Some characters could not be read, and are shown as \ufffd, first in {place}.")
    around = [" ".join([*passage.heading, passage.locator]) for passage in passages]
    kept = _words(" ".join([*said, *source.left_out]))
    counts = Counter(kept)
    for text, times in Counter(around).items():
        for word in (words := _words(text)):
            counts[word] += times
        kept += words
    places = [(place, text, _words(text)) for place, text in source.plain]
    short = Counter(word for _, _, words in places for word in words) - counts
    if not short:
        return
    # A word broken at a line's end, or by a mark, is whole in the notes.
    unspaced, searches = "".join(kept), 0
    lost = []
    for place, text, words in places:
        scarce = [word for word in words if word in short]
        absent = [word for word in scarce if word not in counts]
        if not absent and not (len(words) > 1 and len(scarce) == len(words)):
            continue
        searches += 1
        is_whole = searches < MOST_SEARCHES and (
            "".join(words) in unspaced or (absent and all(_is_part(word, words, unspaced) for word in absent))
        )
        if not is_whole:
            quoted = " ".join(absent) if absent and len(text) > QUOTED and len(scarce) < len(words) / 2 else text
            lost.append(f"“{_shortened(quoted)}”" + (f" ({place})" if place else ""))
    if lost:
        more = f"; and {len(lost) - MOST_NAMED:,} more" if len(lost) > MOST_NAMED else ""
        source.warn(f"These words of the file are in no note: {'; '.join(lost[:MOST_NAMED])}{more}.")


def _is_part(word: str, words: list[str], unspaced: str) -> bool:
    """Whether it is in the notes joined to a neighbour."""
    pairs = [first + second for first, second in pairwise(words) if word in (first, second)]
    return any(pair in unspaced for pair in pairs)


def _words(text: str) -> list[str]:
    return WORD.findall(unicodedata.normalize("NFKC", SHIFTED.sub(r" \g<0> ", wording.clean(text))).lower())


def _shortened(text: str) -> str:
    text = wording.tidy(text)
    return text if len(text) <= QUOTED else text[:QUOTED].rsplit(" ", 1)[0] + "…"
