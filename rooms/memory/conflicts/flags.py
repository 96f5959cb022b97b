"""From a note and its neighbours to flags: which of them it repeats, and which it contradicts."""

from collections import Counter
from collections.abc import Sequence

from loomworks.accounts.models import Person
from loomworks.inference.comparison import Comparison, Standard, compare
from loomworks.inference.comparison.claude import ask_claude
from rooms.memory.conflicts.models import Flag
from rooms.memory.conflicts.pairing import Pairing
from rooms.memory.excerpts import excerpt_of
from rooms.memory.models import AssertionVersion

SHOWN_TO_CLAUDE = 3
LONGEST_READ_CLOSELY = 2_000


def find_flags(pairings: Sequence[Pairing], *, person: Person, in_bulk: bool = False) -> list[Flag]:
    """A note that somebody wrote on its own is read closely. One of many is flagged only beside its near twin."""
    arrivals = Counter(version.created_at for version, _ in pairings)
    pairs: list[tuple[AssertionVersion, AssertionVersion]] = []
    comparisons: list[Comparison] = []
    asked = []
    for version, others in pairings:
        alone = not in_bulk and arrivals[version.created_at] == 1 and version.assertion.source_id is None
        standard = Standard.FOUND if alone and len(version.content) <= LONGEST_READ_CLOSELY else Standard.UNASKED
        compared = compare(excerpt_of(version), [excerpt_of(other) for other in others], standard=standard)
        for rank, (other, comparison) in enumerate(zip(others, compared, strict=True)):
            is_repeat = comparison.supports and comparison.strength == 1
            if not is_repeat and (
                comparison.contradicts or (rank < SHOWN_TO_CLAUDE and not _in_one_file(version, other))
            ):
                asked.append(len(pairs))
            pairs.append((version, other))
            comparisons.append(comparison)
    excerpts = [(excerpt_of(pairs[at][0]), excerpt_of(pairs[at][1])) for at in asked]
    for place, comparison in ask_claude(excerpts, person=person, purpose="conflicts").items():
        comparisons[asked[place]] = comparison
    return [
        Flag(
            engagement_id=version.engagement_id,
            held=version,
            saved=other,
            kind=Flag.Kind.CONTRADICTION if comparison.contradicts else Flag.Kind.DUPLICATE,
            difference=comparison.difference or "",
            by_model=comparison.by_claude,
        )
        for (version, other), comparison in zip(pairs, comparisons, strict=True)
        if comparison.contradicts or _repeats(version, other, comparison)
    ]


def _repeats(version: AssertionVersion, other: AssertionVersion, comparison: Comparison) -> bool:
    """A file may repeat itself. In other words, a repeat must say the same both ways."""
    if not comparison.supports or _came_together(version, other):
        return False
    if comparison.strength == 1 or comparison.by_claude:
        return True
    return compare(excerpt_of(other), [excerpt_of(version)], standard=Standard.FOUND)[0].supports


def _in_one_file(version: AssertionVersion, other: AssertionVersion) -> bool:
    return version.assertion.source_id is not None and version.assertion.source_id == other.assertion.source_id


def _came_together(version: AssertionVersion, other: AssertionVersion) -> bool:
    return version.created_at == other.created_at or (_in_one_file(version, other) and other.state == version.state)
