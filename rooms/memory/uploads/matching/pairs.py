"""Which passage of a newer file is which of the earlier one."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from rooms.memory.uploads.matching.prose import edited_prose
from rooms.memory.uploads.matching.rows import edited_rows, is_row
from rooms.memory.uploads.readers.blocks import Passage

# Twins pair off under the same heading first, so that a "None" under one is not taken for the "None" under another.
SAME_WORDS: list[Callable[[Passage], Hashable]] = [
    lambda passage: (passage.text, tuple(passage.heading)),
    lambda passage: (passage.text, tuple(passage.heading[-1:])),
    lambda passage: passage.text,
]


@dataclass(frozen=True)
class Pair:
    old: int  # Its index among the earlier passages.
    likeness: float  # 1 for the same words, under whatever heading.


def pair_passages(old: Sequence[Passage], new: Sequence[Passage]) -> dict[int, Pair]:
    """By index in `new`. A passage whose earlier self is in doubt has no pair."""
    same: dict[int, int] = {}
    for key in SAME_WORDS:
        taken = set(same.values())
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index, passage in enumerate(old):
            if index not in taken:
                waiting[key(passage)].append(index)
        for index, passage in enumerate(new):
            if index not in same and (twins := waiting.get(key(passage))):
                same[index] = twins.popleft()
    taken = set(same.values())
    gone = [index for index, passage in enumerate(old) if index not in taken and not is_row(passage)]
    come = [index for index, passage in enumerate(new) if index not in same and not is_row(passage)]
    edited = edited_rows(old, new, same) | edited_prose(old, new, gone, come)
    return {index: Pair(twin, 1.0) for index, twin in same.items()} | {
        index: Pair(*found) for index, found in edited.items()
    }
