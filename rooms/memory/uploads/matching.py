"""Compare a file's passages with those of its earlier version. Pure: no database."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher

from loomworks.language.words import terms
from rooms.memory.uploads.readers.blocks import Passage

LEAST_LIKENESS = 0.6
RIVALS_COMPARED = 20


def same_passages(old: Sequence[Passage], new: Sequence[Passage]) -> dict[int, int]:
    """Each unchanged passage's index in `new`, to its index in `old`."""
    matched: dict[int, int] = {}
    # A passage that moved from "Agreed" to "Rejected" has changed. One whose heading was reworded has not.
    lasting = {_section(passage) for passage in old} & {_section(passage) for passage in new}
    keys: list[Callable[[Passage], Hashable]] = [
        lambda passage: (passage.text, tuple(passage.heading)),
        lambda passage: (passage.text, _section(passage) if _section(passage) in lasting else None),
    ]
    for key in keys:
        waiting = _unmatched(old, set(matched.values()), key)
        for index, passage in enumerate(new):
            if index not in matched and (twins := waiting.get(key(passage))):
                matched[index] = twins.popleft()
    return matched


def edited_passages(old: Sequence[Passage], new: Sequence[Passage], same: dict[int, int]) -> dict[int, int]:
    """The same, for passages that read like an edit of one that has gone from their section."""
    waiting = _unmatched(old, set(same.values()), _kin)
    edited = {}
    for index, passage in enumerate(new):
        if index not in same and (rivals := waiting.get(_kin(passage))):
            nearest = (rivals[at] for at in range(min(len(rivals), RIVALS_COMPARED)))
            likeness, best = max((_likeness(old[rival], passage), -rival) for rival in nearest)
            if likeness >= LEAST_LIKENESS:
                rivals.remove(-best)
                edited[index] = -best
    return edited


def _unmatched(
    old: Sequence[Passage], taken: set[int], key: Callable[[Passage], Hashable]
) -> dict[Hashable, deque[int]]:
    waiting: dict[Hashable, deque[int]] = defaultdict(deque)
    for index, passage in enumerate(old):
        if index not in taken:
            waiting[key(passage)].append(index)
    return waiting


def _section(passage: Passage) -> str:
    return passage.heading[-1] if passage.heading else ""


def _kin(passage: Passage) -> Hashable:
    """Rows all look alike, so a row can only be an edit of one with the same first cell."""
    cells = passage.layout.get("cells")
    return _section(passage), passage.layout.get("form"), passage.text[: cells[0][3]] if cells else ""


def _likeness(old: Passage, new: Passage) -> float:
    before, after = (terms(passage.text[passage.layout.get("lead_in", 0) :][:3_000]) for passage in (old, new))
    return SequenceMatcher(None, before, after, autojunk=False).ratio()
