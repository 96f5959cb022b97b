from collections.abc import Sequence
from uuid import UUID

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.record.access import deciding
from rooms.memory.readings.decisions.entries import correct_entry
from rooms.memory.readings.selectors import get_entry
from rooms.memory.readings.vocabulary import EntryState, Kind

MOST_CLOSED = 100


def close_entries(*, engagement: Engagement, actor: ActorRef, ids: Sequence[UUID], state: str) -> int:
    """All or none. One that somebody has closed meanwhile stays as they left it. Gives how many were open."""
    if len(ids) > MOST_CLOSED:
        raise Invalid(f"Close at most {MOST_CLOSED} at once.")
    closed = 0
    with deciding(engagement=engagement, actor=actor):
        for entry_id in ids:
            entry = get_entry(engagement=engagement, entry_id=entry_id)
            if entry.kind == Kind.DECISION:
                raise Invalid("A decision is superseded, not closed.")
            if entry.state == EntryState.OPEN:
                correct_entry(engagement=engagement, actor=actor, entry_id=entry_id, state=state)
                closed += 1
    return closed
