"""A word-by-word difference between two versions of a note."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

# Chinese and Japanese have no spaces, so each character stands as a word.
_PIECE = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,:]\d+)+|[^\W\u3040-\u9fff]+|\s+|.", re.DOTALL)
# Matching is quadratic at worst. Past this many pairs, the changed middle is shown as replaced whole.
_MOST_PAIRS = 1_000_000


@dataclass(frozen=True)
class Run:
    change: Literal["same", "removed", "added"]
    text: str


def word_diff(old: str, new: str) -> list[Run]:
    """The runs that are not added spell `old`; those that are not removed spell `new`."""
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    head = _common_length(before, after)
    tail = _common_length(before[head:][::-1], after[head:][::-1])
    runs = [
        Run("same", "".join(before[:head])),
        *_compare(before[head : len(before) - tail], after[head : len(after) - tail]),
        Run("same", "".join(before[len(before) - tail :])),
    ]
    return [run for run in runs if run.text]


def _common_length(one: list[str], other: list[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))


def _compare(before: list[str], after: list[str]) -> list[Run]:
    if len(before) * len(after) > _MOST_PAIRS:
        return [Run("removed", "".join(before)), Run("added", "".join(after))]
    runs: list[Run] = []
    removed = added = ""
    for tag, i, j, k, m in SequenceMatcher(str.isspace, before, after, autojunk=False).get_opcodes():
        old, new = "".join(before[i:j]), "".join(after[k:m])
        if tag == "equal" and not old.isspace():  # A lone space would cut one changed phrase into many.
            runs += [Run("removed", removed), Run("added", added), Run("same", old)]
            removed = added = ""
        else:
            removed, added = removed + old, added + new
    return [*runs, Run("removed", removed), Run("added", added)]
