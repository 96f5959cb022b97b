"""Which sentences are edits of earlier ones."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from loomworks.language.words import terms
from rooms.memory.uploads.matching.terms import TermIndex
from rooms.memory.uploads.readers.blocks import Passage

LEAST_LIKENESS = 0.6
LEAST_LIKENESS_ELSEWHERE = 0.8  # "Venue" and "Catering" may each have a fee, in nearly the same words.
RIVALS_COMPARED = 6
CHARACTERS_COMPARED = 3_000


def edited_prose(
    old: Sequence[Passage], new: Sequence[Passage], gone: list[int], come: list[int]
) -> dict[int, tuple[int, float]]:
    """For those that have `come`, the one that has `gone` which it edits, and how alike they are. Likest first."""
    if not gone or not come:
        return {}
    lasting = {_section(passage) for passage in old} & {_section(passage) for passage in new}

    def home(passage: Passage) -> str | None:
        """Sections that only one of the files has may be one section, renamed."""
        return _section(passage) if _section(passage) in lasting else None

    def clues(passage: Passage, words: list[str]) -> set[str]:
        return {*words, *(f"{home(passage)}: {word}" for word in words)}

    before = {index: _words(old[index]) for index in gone}
    known = TermIndex({index: clues(old[index], words) for index, words in before.items()})
    offers = []
    for index in come:
        passage, words, rivals = new[index], _words(new[index]), []
        for rival, _ in known.sharing(clues(passage, words)).most_common(RIVALS_COMPARED):
            near = home(old[rival]) == home(passage)
            likeness = SequenceMatcher(None, before[rival], words, autojunk=False).ratio()
            if likeness >= (LEAST_LIKENESS if near else LEAST_LIKENESS_ELSEWHERE):
                rivals.append(((near, likeness, _lead_in(old[rival]) == _lead_in(passage)), rival))
        rivals.sort(reverse=True)
        if rivals and (len(rivals) == 1 or rivals[0][0] != rivals[1][0]):  # Of two as alike, neither is overwritten.
            offers.append((*rivals[0], index))
    edited, taken = {}, set()
    for (_, likeness, _), rival, index in sorted(offers, key=lambda offer: offer[0], reverse=True):
        if rival not in taken:
            taken.add(rival)
            edited[index] = (rival, likeness)
    return edited


def _section(passage: Passage) -> str:
    return passage.heading[-1] if passage.heading else ""


def _lead_in(passage: Passage) -> str:
    return passage.text[: passage.layout.get("lead_in", 0)]


def _words(passage: Passage) -> list[str]:
    return terms(passage.text[len(_lead_in(passage)) :][:CHARACTERS_COMPARED])
