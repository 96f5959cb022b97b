from loomworks.accounts.actors import ActorRef
from loomworks.engagements.models import Engagement
from loomworks.errors import Invalid
from loomworks.record.access import deciding
from rooms.memory.decisions import Seen, commit_notes, retract_note
from rooms.memory.models import AssertionVersion


def replace_note(*, engagement: Engagement, actor: ActorRef, new: Seen, old: Seen) -> AssertionVersion:
    """Save the new note and withdraw the old one, both or neither."""
    with deciding(engagement=engagement, actor=actor):
        if new[0] == old[0]:
            raise Invalid("A note cannot replace itself. Confirm its held version instead.")
        (saved,) = commit_notes(engagement=engagement, actor=actor, items=[new])
        reason = f"Replaced by #{saved.display_number}."
        retract_note(engagement=engagement, actor=actor, assertion_id=old[0], version=old[1], rationale=reason)
    return saved
