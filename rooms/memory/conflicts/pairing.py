"""Which notes each new note is compared with."""

from collections.abc import Iterator, Sequence
from uuid import UUID

from loomworks.engagements.models import Engagement
from rooms.memory.models import AssertionVersion, State
from rooms.memory.neighbours import Neighbours
from rooms.memory.search.selectors import search_notes
from rooms.memory.selectors import tally_of, versions_in

CANDIDATES = 8
SIBLINGS = 4
MOST_EARLIER_SIBLINGS = 2_000
QUERY_LENGTH = 400
Pairing = tuple[AssertionVersion, list[AssertionVersion]]  # A note, and those that it is set against, nearest first.


class NewNotes:
    """Pairs notes, in order of arrival, with the record and with the earlier notes of their own file."""

    def __init__(self, engagement: Engagement) -> None:
        self._engagement = engagement
        self._has_record = bool(tally_of(engagement).saved)
        self._files: dict[UUID, Neighbours] = {}

    def pair(self, version: AssertionVersion) -> Pairing:
        others = dict.fromkeys([*self._in_record(version), *self._in_own_file(version)])
        return version, [other for other in others if _comparable(version, other)]

    def _in_record(self, version: AssertionVersion) -> list[AssertionVersion]:
        if not self._has_record:
            return []
        found = search_notes(engagement=self._engagement, query=version.content[:QUERY_LENGTH], limit=CANDIDATES)
        return [hit.version for hit in found.hits]

    def _in_own_file(self, version: AssertionVersion) -> list[AssertionVersion]:
        if (source_id := version.assertion.source_id) is None or version.layout.get("form") in ("row", "code"):
            return []
        if source_id not in self._files:
            earlier = versions_in(self._engagement, State.HELD, State.COMMITTED).filter(
                assertion__source=source_id, position__lt=version.position, status__private_to=None
            )
            self._files[source_id] = Neighbours(reversed(earlier.order_by("-position")[:MOST_EARLIER_SIBLINGS]))
        nearest = self._files[source_id].of(version.content, limit=SIBLINGS)
        if not version.is_private:
            self._files[source_id].add(version)
        return nearest


def pair_with_newly_saved(notes: Sequence[AssertionVersion], saved: Sequence[AssertionVersion]) -> Iterator[Pairing]:
    """Notes of one file met when they arrived, and are not paired again."""
    neighbours = Neighbours(saved)
    for version in notes:
        source_id = version.assertion.source_id
        nearest = neighbours.of(version.content, limit=CANDIDATES)
        others = [other for other in nearest if source_id is None or other.assertion.source_id != source_id]
        if others := [other for other in others if _comparable(version, other)]:
            yield version, others


def _comparable(version: AssertionVersion, other: AssertionVersion) -> bool:
    """A revision is meant to differ from its own note. Of two saved notes, only the later is flagged."""
    if version.assertion_id == other.assertion_id or "code" in (version.layout.get("form"), other.layout.get("form")):
        return version.assertion_id != other.assertion_id and version.content == other.content
    return version.state == State.HELD or other.position < version.position
