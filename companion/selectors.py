"""Reads of a conversation, and of the notes that it points to."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import Q, QuerySet, Subquery

from companion.models import Conversation, Turn
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.record.access import engagements_of
from rooms.memory.models import AssertionVersion, State
from rooms.memory.search.selectors import QUERY_LIMIT, search_notes
from rooms.memory.selectors import all_versions

# Of a note's versions, the one that a decision or a card is about.
PRECEDENCE = {State.HELD: 3, State.COMMITTED: 2, State.RETRACTED: 1}


def readable_turns(*, person: Person) -> QuerySet[Turn]:
    """Newest first. Turns quote notes, so those in a project that the person has left are no longer shown."""
    mine = engagements_of(person).values("id")
    turns = Turn.objects.filter(
        conversation=Subquery(Conversation.objects.filter(person=person, agent=None).values("id"))
    )
    readable = [Q(**{field: None}) | Q(**{f"{field}__in": mine}) for field in ("engagement", "subject")]
    return turns.filter(*readable).select_related("engagement").order_by("-created_at")


def get_turn(*, person: Person, turn_id: UUID) -> Turn:
    if turn := readable_turns(person=person).filter(id=turn_id).first():
        return turn
    raise NotFound("There is no such turn in your conversation.")


def focus_of(*, person: Person) -> Engagement | None:
    focus = Conversation.objects.filter(person=person, agent=None).values("focus")
    return engagements_of(person).filter(id__in=focus).first()


def last_turn(conversation: Conversation, **having: object) -> Turn | None:
    return conversation.turns.filter(**having).order_by("-created_at").first()


def last_held(conversation: Conversation) -> AssertionVersion | None:
    """What "that" means: the very version that was last held here."""
    turn = last_turn(conversation, held__isnull=False)
    return all_versions().filter(id=turn.held_id).first() if turn and turn.held_id else None


def notes_numbered(engagement: Engagement, numbers: Iterable[int]) -> dict[int, AssertionVersion]:
    versions = all_versions().filter(assertion__engagement=engagement, assertion__display_number__in=list(numbers))
    return {version.display_number: version for version in sorted(versions, key=_precedence)}


def notes_by_id(ids: Iterable[str | UUID]) -> dict[str, AssertionVersion]:
    versions = all_versions().filter(assertion__in=list(ids))
    return {str(version.assertion_id): version for version in sorted(versions, key=_precedence)}


def saved_notes_about(engagement: Engagement, words: str, *, limit: int) -> list[AssertionVersion]:
    """Those that are near in meaning or share a word, best first."""
    hits = search_notes(engagement=engagement, query=words[:QUERY_LIMIT], limit=limit).hits
    return [hit.version for hit in hits if hit.relevant or hit.spans]


def _precedence(version: AssertionVersion) -> tuple[int, int]:
    return PRECEDENCE.get(State(version.state), 0), version.number
