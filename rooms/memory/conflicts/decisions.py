from collections.abc import Sequence

from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Conflict, Invalid
from loomworks.record.access import deciding
from loomworks.record.log import Entry, append_events
from rooms.memory import events, transitions
from rooms.memory.conflicts.contradictions import open_contradictions
from rooms.memory.decisions import Seen, commit_notes, retract_note
from rooms.memory.inheritance import inherit_mark
from rooms.memory.models import AssertionVersion, State
from rooms.memory.selectors import current_version, get_assertion
from rooms.memory.succession import replacement_reason


def replace_note(*, engagement: Engagement, actor: ActorRef, new: Seen, old: Seen) -> AssertionVersion:
    """Save the new note if it is held, give it the old one's mark, and withdraw the old one: all or nothing."""
    with deciding(engagement=engagement, actor=actor):
        if new[0] == old[0]:
            raise Invalid("A note cannot replace itself. Confirm its held version instead.")
        (saved,) = commit_notes(engagement=engagement, actor=actor, items=[new])
        reason = replacement_reason(saved.display_number)
        original = get_assertion(engagement=engagement, assertion_id=old[0])
        _refuse_if_withdrawn_otherwise(current_version(original), reason)
        inherit_mark(engagement=engagement, actor=actor, note=saved.assertion, original=original)
        retract_note(engagement=engagement, actor=actor, assertion_id=old[0], version=old[1], rationale=reason)
    return saved


def keep_both(*, engagement: Engagement, actor: ActorRef, items: Sequence[Seen]) -> list[AssertionVersion]:
    """Save the notes, if they are still held, and let them stand beside those that they seem to contradict."""
    with deciding(engagement=engagement, actor=actor):
        saved = commit_notes(engagement=engagement, actor=actor, items=items)
        flagged = set(open_contradictions().filter(held__in=saved).values_list("held_id", flat=True))
        kept = (version for version in dict.fromkeys(saved) if version.id in flagged)
        entries = [Entry(events.KEPT_BOTH, version.assertion_id, transitions.about(version)) for version in kept]
        append_events(engagement=engagement, actor=actor, entries=entries)
    return saved


def _refuse_if_withdrawn_otherwise(old: AssertionVersion, reason: str) -> None:
    """Only the same replacement is a repeat. After any other, two successors would stand side by side."""
    given = old.status.rationale.body if old.status.rationale else ""
    if old.state == State.RETRACTED and given != reason:
        raise Conflict(
            f"Note #{old.display_number} was already withdrawn by {old.status.ended_by}: “{given}” Look at it again.",
            code="stale_version",
        )
