"""Which passages of a file may say what an internal note says. In doubt, they do."""

from collections import Counter
from collections.abc import Sequence

from loomworks.language.words import content_terms
from rooms.memory.uploads.matching.pairs import Pair
from rooms.memory.uploads.matching.rows import cells_of, is_row
from rooms.memory.uploads.matching.terms import TermIndex
from rooms.memory.uploads.readers.blocks import Passage

ECHO = 0.5  # Of the shorter passage's words.


def internal_passages(
    old: Sequence[Passage], new: Sequence[Passage], pairs: dict[int, Pair], internal: set[int], *, expected: set[int]
) -> set[int]:
    """Indexes in `new`, given those of the `internal` passages in `old`.

    If an internal passage that was `expected` has gone, and nothing plainly carries it on, it may have been put in
    other words altogether. Every passage with no earlier self is then suspect.
    """
    if not internal:
        return set()
    found = {index for index, pair in pairs.items() if pair.old in internal}
    lost = set(internal) - {pair.old for pair in pairs.values()}
    secrets = {index: _words(old[index]) for index in internal if index in lost or not is_row(old[index])}
    known, texts = TermIndex(secrets), {old[index].text for index in internal}

    def echoed(passage: Passage) -> Counter[int]:
        words = _words(passage)
        least = {at: (shared, min(len(words), len(secrets[at]))) for at, shared in known.sharing(words).items()}
        return Counter({at: shared for at, (shared, size) in least.items() if shared >= max(ECHO * size, min(2, size))})

    for index, passage in enumerate(new):
        earlier = old[pairs[index].old] if index in pairs else None
        if index in found or (earlier and (earlier.text == passage.text or is_row(passage))):
            continue
        # An edit of a public passage is suspect only for what it has gained.
        if passage.text in texts or echoed(passage) - (echoed(earlier) if earlier else Counter()):
            found.add(index)
    if missed := lost & expected:
        successors = {at for index in found - pairs.keys() for at in _successor(new[index], known, secrets)}
        if missed - successors:
            found.update(index for index in range(len(new)) if index not in pairs)
    return found


def _successor(passage: Passage, known: TermIndex, secrets: dict[int, set[str]]) -> list[int]:
    """The internal passage that this one plainly carries on, so that no other need be suspected."""
    best = known.sharing(_words(passage)).most_common(1)
    return [at for at, shared in best if shared > ECHO * len(secrets[at]) and not is_row(passage)]


def _words(passage: Passage) -> set[str]:
    """Without the column names or the lead-in, which its neighbours share."""
    text = " ".join(cells_of(passage).values()) if is_row(passage) else passage.text[passage.layout.get("lead_in", 0) :]
    return set(content_terms(text))
