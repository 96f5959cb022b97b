"""Which of the cards on a person's screen no longer show how things stand, and what takes their place.

A card is never replaced by one that decides other words, or the person might confirm what they have not read.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from uuid import UUID

from delegation.grants.selectors import cards_of, grants_of
from delegation.inbox.items import SECTIONS
from loomworks.accounts.models import Person
from loomworks.record.access import engagements_of
from rooms.memory.room.cards import cards_for
from rooms.memory.selectors import all_versions


class Seen(NamedTuple):
    """A card's `data-seen`. The state is an inbox item's version, or a word that its template chooses."""

    kind: str
    id: UUID
    state: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.id}:{self.state}"


class Drawing(NamedTuple):
    template: str
    context: dict[str, Any]


# An id, its state now, and how to draw it if that is not the state which was seen.
Current = Iterator[tuple[UUID, str, Drawing]]
GONE = Drawing("inbox/_outdated.html", {})


def outdated_cards(*, person: Person, seen: Iterable[Seen]) -> dict[Seen, Drawing]:
    by_kind: dict[str, list[Seen]] = defaultdict(list)
    for card in seen:
        by_kind[card.kind].append(card)
    outdated = {}
    for kind, cards in by_kind.items():
        ids = [card.id for card in cards]
        found = OWN_CARDS[kind](person, ids) if kind in OWN_CARDS else _items(person, ids, kind)
        now = {id: (state, drawing) for id, state, drawing in found}
        for card in cards:
            state, drawing = now.get(card.id, (None, GONE))
            if state != card.state:
                outdated[card] = drawing
    return outdated


def _notes(person: Person, ids: list[UUID]) -> Current:
    versions = all_versions().filter(id__in=ids, engagement__in=engagements_of(person))
    for card in cards_for(versions, person=person):
        yield card.version.id, card.stage, Drawing("memory/card.html", {"card": card})


def _grants(person: Person, ids: list[UUID]) -> Current:
    for grant in grants_of(person=person).filter(id__in=ids):
        yield grant.id, grant.state, Drawing("grants/_grant_card.html", {"grant": grant})


def _approvals(person: Person, ids: list[UUID]) -> Current:
    for card in cards_of(person=person).filter(id__in=ids):
        yield card.id, card.status, Drawing("grants/_approval_card.html", {"card": card})


def _items(person: Person, ids: list[UUID], kind: str) -> Current:
    for section in (section for section in SECTIONS if section.kind == kind):
        for item in map(section.item, section.among(person, ids)):
            # A drop's card is only a link, and its version moves as each file is read.
            state = "" if kind == "drop" else str(item.version)
            yield item.id, state, Drawing(GONE.template, {"item": item})


# These kinds have a card for every state. Any other is an inbox item, which has one only while it waits.
OWN_CARDS = {"note": _notes, "grant": _grants, "approval": _approvals}
