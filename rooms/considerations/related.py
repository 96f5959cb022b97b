"""The deeper dive: saved notes that bear on a consideration."""

from rooms.considerations.models import Consideration, Origin
from rooms.memory.models import AssertionVersion
from rooms.memory.search.selectors import search_notes

MOST_NOTES = 10


def deeper_dive(consideration: Consideration) -> list[AssertionVersion]:
    own = consideration.note
    # A question that the system wrote is the same every time, and says nothing of the subject.
    question = consideration.question if consideration.origin == Origin.HAND else None
    texts = [question, consideration.constraint, own.text if own else consideration.detail]
    query = " ".join(text.body[:300] for text in texts if text and not text.is_erased)
    hits = search_notes(engagement=consideration.engagement, query=query, limit=MOST_NOTES + 1).hits if query else []
    found = [hit.version for hit in hits if hit.relevant or hit.spans]
    return [version for version in found if not own or version.assertion_id != own.assertion_id][:MOST_NOTES]
