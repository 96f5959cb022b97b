"""When "that" or a number could mean something other than the note that it usually means."""

from collections.abc import Sequence

from companion.context import Context
from companion.language import guards
from companion.language.questions import is_question
from companion.language.talk import pleasantry_for
from companion.models import Turn
from companion.outcomes import Outcome
from companion.selectors import last_turn, notes_numbered
from companion.wording import Say
from rooms.memory.models import State

TURNS_READ = 5
NOT_UNDERSTOOD = {Say.UNSURE.name, Say.NO_OPINION.name, Say.OUT_OF_REACH.name, Say.HELD_NOWHERE.name}
NO_FACT = {Say.SMALL_TALK.name, Say.VAGUE.name}


def unheld_statement(context: Context) -> Turn | None:
    """What was said since a note was last held or listed, if it may have been a fact taken for something else."""
    held = last_turn(context.conversation, held__isnull=False)
    for turn in context.conversation.turns.order_by("-created_at")[:TURNS_READ]:
        if turn == held or turn.changed or turn.taken_up:
            break
        if turn.wording in NOT_UNDERSTOOD:
            return turn
        if turn.wording == Say.HELD_LIST.name:
            break
        was_guessed = turn.classified_by not in ("pattern", "hint", "context")
        if (
            was_guessed
            and turn.wording not in NO_FACT
            and not (is_question(turn.message) or pleasantry_for(turn.message))
        ):
            return turn
    return None


def number_in_both(context: Context, numbers: Sequence[int]) -> Outcome | None:
    """Your space numbers its notes too, and their cards are shown in every project."""
    if context.project is None or guards.names_the_project(context.message):
        return None
    personal = [note for note in notes_numbered(context.person.space, numbers).values() if note.state == State.HELD]
    if not personal:
        return None
    number = personal[0].display_number
    if twin := notes_numbered(context.project, [number]).get(number):
        return Outcome(Say.WHICH_SPACE, {"number": number, "project": context.project.name}, notes=[personal[0], twin])
    return Outcome(Say.CARD_ONLY, notes=personal[:1])
