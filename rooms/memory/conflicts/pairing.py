"""Which pairs of a held note and a saved note are worth judging."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from loomworks.engagements.models import Engagement
from loomworks.language.words import content_terms
from rooms.memory.models import AssertionVersion
from rooms.memory.search.selectors import search_notes

CANDIDATES = 8
QUERY_LENGTH = 400
Pair = tuple[AssertionVersion, AssertionVersion]  # Held, then saved.


def pair_with_record(engagement: Engagement, held: Sequence[AssertionVersion]) -> list[Pair]:
    """Each held note with the saved notes that search ranks nearest to it, nearest first."""
    return [
        (version, hit.version)
        for version in held
        for hit in search_notes(engagement=engagement, query=version.content[:QUERY_LENGTH], limit=CANDIDATES).hits
        if _comparable(version, hit.version)
    ]


def pair_among(held: Sequence[AssertionVersion], saved: Sequence[AssertionVersion]) -> list[Pair]:
    """The same against a few notes that have just been saved, by the rare words that they share."""
    holders: dict[str, list[AssertionVersion]] = defaultdict(list)
    for version in saved:
        for term in content_terms(version.content):
            holders[term].append(version)
    pairs = []
    for version in held:
        terms = content_terms(version.content)
        shared = [holders[term] for term in terms if term in holders]
        if len(shared) * 3 < len(terms):
            continue
        scores: Counter[AssertionVersion] = Counter()
        for others in shared:
            scores.update(dict.fromkeys(others, math.ceil(len(saved) / len(others))))
        pairs += [(version, other) for other, _ in scores.most_common(CANDIDATES) if _comparable(version, other)]
    return pairs


def _comparable(held: AssertionVersion, saved: AssertionVersion) -> bool:
    """A revision is meant to differ from its own note, and parts that arrived together are one document."""
    return held.assertion_id != saved.assertion_id and held.created_at != saved.created_at
