"""The kinds of thing that wait for a person, in the order in which the inbox shows them."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse
from django.utils.text import Truncator

from delegation.grants.selectors import pending_cards
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.record.access import Right, engagements_of, projects_of
from rooms.considerations.selectors import open_considerations
from rooms.memory.folders.selectors import offers
from rooms.memory.models import State, Tally
from rooms.memory.selectors import all_versions, due_for_review
from rooms.memory.uploads.waiting import WaitingDrops, held_files, is_from_a_file
from rooms.rendering.selectors import artifact_url, needing_attention, waiting_compositions
from rooms.shaping.actions import draft_url
from rooms.shaping.selectors import pending_shapes

TITLE_LENGTH = 200
VERBS = {
    "approval": ("approve", "decline"),
    "draft": ("confirm", "decline"),
    "composition": ("accept", "revise"),
    "consideration": ("close",),
    "review": ("keep", "withdraw"),
    "deletion": ("keep", "withdraw"),
    "artifact": ("seen", "retire"),
    "drop": ("confirm", "dismiss"),
    "note": ("confirm", "dismiss"),
}
SEND = "send"  # The further verb of a note that is still private.


class Wording(NamedTuple):
    many: str
    one: str
    icon: str


WORDING = {
    "approval": Wording("Approvals", "Request to approve", "sparkle"),
    "draft": Wording("Drafts", "Draft to confirm", "shaping"),
    "composition": Wording("Reviewed artifacts", "Review to answer", "alert"),
    "consideration": Wording("Considerations", "Open question", "question"),
    "review": Wording("Due for review", "Note due for review", "clock"),
    "deletion": Wording("Deleted files", "Deleted file", "file"),
    "artifact": Wording("Artifacts", "New or outdated document", "rendering"),
    "drop": Wording("Files", "Files to review", "folder"),
    "note": Wording("Held notes", "Held note", "memory"),
}
Places = QuerySet[Engagement]


@dataclass(frozen=True)
class Item:
    kind: str
    id: UUID
    version: int
    title: str
    url: str
    row: Any

    @property
    def verbs(self) -> tuple[str, ...]:
        if self.kind == "note" and self.row.is_private:
            return (*VERBS["note"], SEND) if self.row.may_confirm else (SEND, "dismiss")
        return VERBS[self.kind]

    @property
    def wording(self) -> Wording:
        return WORDING[self.kind]

    @property
    def engagement(self) -> Engagement:
        return self.row.engagement


def _deciding_in(person: Person) -> Places:
    return projects_of(person, right=Right.DECIDE)


@dataclass(frozen=True)
class Section:
    kind: str
    rows: Callable[[Person, Places], Any]
    title: Callable[[Any], object]
    url: Callable[[Any], str]
    places: Callable[[Person], Places] = _deciding_in
    # Held notes may be very many, so they are counted from each project's running total.
    tallied: bool = False
    # A file's notes are answered together, as their drop, and so are not listed one by one.
    folded: bool = False
    id_column: str = "id"
    version_column: str = "version"

    def waiting(self, person: Person, places: Places) -> Any:
        rows = self.rows(person, places).select_related("engagement")
        return rows.exclude(is_from_a_file()) if self.folded else rows

    def find(self, person: Person, places: Places, item_id: UUID) -> Any:
        return self.unfolded().waiting(person, places).filter(**{self.id_column: item_id}).first()

    def among(self, person: Person, ids: list[UUID]) -> Iterable[Any]:
        return self.unfolded().waiting(person, self.places(person)).filter(**{f"{self.id_column}__in": ids})

    def unfolded(self) -> "Section":
        return replace(self, folded=False)

    def count(self, waiting: Any, places: Places) -> int:
        if self.tallied:
            return self._tallies(places).total()
        return int(waiting.count())

    def needing(self, person: Person) -> Iterable[UUID]:
        places = self.places(person)
        if not self.tallied:
            return self.rows(person, places).order_by().values_list("engagement_id", flat=True).distinct()
        return self._tallies(places).keys()

    def _tallies(self, places: Places) -> Counter[UUID]:
        held = Counter(dict(Tally.objects.filter(engagement__in=places, held__gt=0).values_list("engagement", "held")))
        for file in held_files(places) if held and self.folded else ():
            held[file.project] -= file.held.notes
        return +held

    def item(self, row: Any) -> Item:
        title = Truncator(str(self.title(row))).chars(TITLE_LENGTH)
        return Item(
            self.kind, getattr(row, self.id_column), getattr(row, self.version_column), title, self.url(row), row
        )


class DropSection(Section):
    """Its rows are no query, since they are summed from each file's notes."""

    def waiting(self, person: Person, places: Places) -> Any:
        return self.rows(person, places)

    def find(self, person: Person, places: Places, item_id: UUID) -> Any:
        return next((row for row in self.rows(person, places) if row.id == item_id), None)

    def among(self, person: Person, ids: list[UUID]) -> Iterable[Any]:
        return [row for row in self.rows(person, self.places(person)) if row.id in ids]

    def count(self, waiting: Any, places: Places) -> int:
        return len(waiting)

    def needing(self, person: Person) -> Iterable[UUID]:
        return {row.engagement.id for row in self.rows(person, self.places(person))}


def _notes(kind: str, rows: Callable[[Person, Places], QuerySet[Any]], **more: Any) -> Section:
    return Section(
        kind,
        rows,
        title=lambda version: version.content,
        url=lambda version: reverse("memory:note", args=[version.engagement_id, version.assertion_id]),
        id_column="assertion_id",
        version_column="number",
        **more,
    )


def _held(person: Person, places: Places) -> QuerySet[Any]:
    # The order of an index, so that a page is found without sorting them all.
    held = all_versions().filter(status__engagement__in=places, status__state=State.HELD, status__private_to=None)
    return held.order_by("status__engagement_id", "status__display_number")


def _private(person: Person, places: Places) -> QuerySet[Any]:
    held = all_versions().filter(status__private_to=person, status__engagement__in=places, status__state=State.HELD)
    may_confirm = Exists(_deciding_in(person).filter(id=OuterRef("engagement_id")))
    return held.annotate(may_confirm=may_confirm).order_by("status__engagement_id", "status__display_number")


SECTIONS = (
    Section(
        "approval",
        lambda person, places: pending_cards(person=person).filter(engagement__in=places),
        title=str,
        url=lambda card: f"{reverse('inbox:list')}?kind=approval",
        places=projects_of,
    ),
    Section("draft", lambda person, places: pending_shapes().filter(engagement__in=places), title=str, url=draft_url),
    Section(
        "composition",
        lambda person, places: waiting_compositions(places),
        title=lambda composition: composition.render.title,
        url=lambda composition: artifact_url(composition.render),
    ),
    Section(
        "consideration",
        lambda person, places: open_considerations().filter(engagement__in=places),
        title=lambda consideration: consideration.question,
        url=lambda consideration: consideration.get_absolute_url(),
    ),
    _notes(
        "review",
        lambda person, places: due_for_review(places),
        places=lambda person: engagements_of(person, right=Right.DECIDE),
    ),
    Section(
        "deletion",
        lambda person, places: offers(places),
        title=str,
        url=lambda file: file.get_absolute_url(),
        places=lambda person: engagements_of(person, right=Right.DECIDE),
    ),
    Section(
        "artifact",
        lambda person, places: needing_attention(places),
        title=lambda render: render.title,
        url=artifact_url,
    ),
    DropSection(
        "drop",
        lambda person, places: WaitingDrops(places),
        title=lambda waiting: waiting.title,
        url=lambda waiting: waiting.drop.get_absolute_url(),
        places=lambda person: engagements_of(person, right=Right.DECIDE),
    ),
    _notes("note", _held, places=lambda person: Engagement.objects.filter(owner=person), tallied=True, folded=True),
    _notes("note", _private, places=lambda person: projects_of(person, right=Right.ADD)),
    _notes("note", _held, tallied=True, folded=True),
)
