"""The deeper dive: saved notes that bear on a consideration."""

from rooms.considerations.models import Consideration, Origin
from rooms.memory.models import AssertionVersion
from rooms.memory.search.words import content_terms, terms
from rooms.memory.selectors import standing_versions

MOST_NOTES = 10


def deeper_dive(consideration: Consideration) -> list[AssertionVersion]:
    own = consideration.note
    # A question that the system wrote is the same every time, and says nothing of the subject.
    question = consideration.question if consideration.origin == Origin.HAND else None
    texts = [question, consideration.constraint, own.text if own else consideration.detail]
    query = " ".join(text.body[:300] for text in texts if text and not text.is_erased)
    wanted = set(content_terms(query))
    scored = [(len(wanted.intersection(terms(v.content))), v) for v in standing_versions(consideration.engagement)]
    found = [version for score, version in sorted(scored, key=lambda pair: -pair[0]) if score]
    return [version for version in found if not own or version.assertion_id != own.assertion_id][:MOST_NOTES]
