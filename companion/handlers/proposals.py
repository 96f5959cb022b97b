"""The second step of a two-step change."""

from django.utils import timezone

from companion.context import Context
from companion.handlers.changes import changed_and_held
from companion.models import Turn
from companion.outcomes import Outcome
from companion.wording import Say
from loomworks.errors import Conflict
from loomworks.text import counted
from rooms.memory.actions import revise_note
from rooms.memory.decisions import retract_note, revise_and_save
from rooms.memory.models import How, State

FORGOTTEN = "Forgotten at their own request, in chat."


def settle(context: Context, *, proposed: Turn, accepted: bool) -> Outcome:
    """Call in a transaction. The update is the claim, so a second yes finds nothing to apply."""
    now = timezone.now()
    if not proposed.proposals.filter(settled_at=None, expires_at__gt=now).update(settled_at=now):
        return Outcome(Say.PROPOSAL_LAPSED)
    if not accepted:
        return Outcome(Say.PROPOSAL_DECLINED)
    proposals = list(proposed.proposals.select_related("target__engagement", "target__assertion", "target__status"))
    stays_held = proposed.wording == Say.HELD_CHANGE_PROPOSED.name
    for proposal in proposals:
        note = proposal.target
        if note.state != (State.HELD if stays_held else State.COMMITTED):
            raise Conflict(f"Note #{note.display_number} has been {State(note.state).label} since I asked.")
        if proposal.text:
            new = (revise_note if stays_held else revise_and_save)(
                engagement=note.engagement,
                actor=context.actor,
                assertion=note.assertion,
                version=note.number,
                content=proposal.text,
                how=How.SPOKEN if proposed.spoken else How.TYPED,
            )
            if stays_held:
                return changed_and_held(new)
            return Outcome(Say.NOTE_CHANGED, {"number": new.display_number, "text": new.content}, notes=[new])
        retract_note(
            engagement=note.engagement,
            actor=context.actor,
            assertion_id=note.assertion_id,
            version=note.number,
            rationale=FORGOTTEN,
        )
    return Outcome(Say.FORGOTTEN, {"count": counted(len(proposals), "note")})
