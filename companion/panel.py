"""Turns as the panel draws them. Cards are read afresh, so an old turn shows a note as it now stands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import timezone

from companion.models import Proposal, Turn
from companion.selectors import notes_by_id
from delegation.grants.models import ApprovalCard, Grant
from delegation.grants.selectors import cards_of, grants_of
from loomworks.accounts.models import Person
from rooms.memory.answers.models import Answer
from rooms.memory.answers.selectors import answers_by_id
from rooms.memory.room.cards import Card, cards_for


@dataclass(frozen=True)
class Shown:
    turn: Turn
    cards: list[Card]
    grants: list[Grant]
    approvals: list[ApprovalCard]
    answer: Answer | None
    awaits_yes: bool


def shown(turns: Sequence[Turn], *, person: Person) -> list[Shown]:
    """Oldest first, from turns that are newest first. Each card is drawn once, with the newest turn that has it."""
    versions = notes_by_id(id for turn in turns for id in turn.note_ids).values()
    grants = {str(grant.id): grant for grant in grants_of(person=person).filter(version__in=versions)}
    cards = {str(card.version.assertion_id): card for card in cards_for(versions, person=person)}
    cards = {id: card for id, card in cards.items() if id not in grants}
    requests = cards_of(person=person).filter(id__in=[id for turn in turns for id in turn.approval_ids])
    approvals = {str(card.id): card for card in requests}
    answers = answers_by_id([turn.answer_id for turn in turns if turn.answer_id])
    proposals = Proposal.objects.filter(turn__in=turns, settled_at=None, expires_at__gt=timezone.now())
    awaiting = set(proposals.values_list("turn_id", flat=True))
    drawn = [
        Shown(
            turn=turn,
            cards=_take(cards, turn.note_ids),
            grants=_take(grants, turn.note_ids),
            approvals=_take(approvals, turn.approval_ids),
            answer=answers.get(turn.answer_id) if turn.answer_id else None,
            awaits_yes=turn.id in awaiting,
        )
        for turn in turns
    ]
    return drawn[::-1]


def _take(undrawn: dict[str, Any], ids: list[str]) -> list[Any]:
    return [undrawn.pop(id) for id in ids if id in undrawn]
