"""Find where each passage stands among the original's lines. Pure: no database."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate

from rooms.memory.uploads.matching.rows import cells_of, is_row
from rooms.memory.uploads.readers.blocks import Passage

WORD = re.compile(r"[^\W_]+")
PHRASE_WORDS = 3
PHRASES_TRIED = 8
NEARBY = 5_000  # Characters after the passage before.
MOST_FULL_SEARCHES = 200  # So that a file whose passages cannot be found takes no more than linear time.


def align(lines: Sequence[str], passages: Sequence[Passage]) -> Iterator[range]:
    """Each passage's lines, by its opening and closing words. One that is not found has none, where it was due."""
    texts = ["".join(f" {word}" for word in WORD.findall(line.casefold())) for line in lines]
    whole, starts = "".join(texts) + " ", list(accumulate(map(len, texts), initial=0))
    cursor, following, searches = 0, 0, MOST_FULL_SEARCHES
    for passage in passages:
        words = WORD.findall(_own_words(passage).casefold())
        size = min(PHRASE_WORDS, len(words))
        phrases = [f" {' '.join(words[at : at + size])} " for at in range(len(words) - size + 1)] if words else []
        start = _first(whole, phrases[:PHRASES_TRIED], cursor, cursor + NEARBY)
        if start is None and is_row(passage):  # A row's values may have been joined to a unit, or filled down.
            start = _first(whole, [f" {word} " for word in words[:PHRASES_TRIED]], cursor, cursor + NEARBY)
        if start is None and (searches := searches - 1) >= 0:
            start = _first(whole, phrases[:PHRASES_TRIED], cursor, len(whole))
            start = _first(whole, phrases[:PHRASES_TRIED], 0, cursor) if start is None else start
        if start is None:
            yield range(following, following)
            continue
        length = sum(len(word) + 1 for word in words)
        # From where the closing words are due, as the same words may also come earlier in the passage.
        closing = whole.find(phrases[-1], start + max(0, length - len(phrases[-1])) * 3 // 4, start + 2 * length + 50)
        end = start + 1 if closing < 0 or is_row(passage) else closing + len(phrases[-1]) - 2
        first, following = bisect_right(starts, start) - 1, bisect_right(starts, end)
        cursor = starts[following] if is_row(passage) else end
        yield range(first, following)


def _first(whole: str, phrases: list[str], start: int, end: int) -> int | None:
    return min((at for phrase in phrases if (at := whole.find(phrase, start, end)) >= 0), default=None)


def _own_words(passage: Passage) -> str:
    return " ".join(cells_of(passage).values()) if is_row(passage) else passage.text[passage.layout.get("lead_in", 0) :]
