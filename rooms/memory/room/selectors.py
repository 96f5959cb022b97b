from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import Any
from uuid import UUID

from django.db.models import Count, QuerySet

from loomworks.engagements.models import Engagement
from rooms.memory.models import CORRECTIONS, Assertion, AssertionVersion, Source, State, Tally, VersionStatus
from rooms.memory.readings.selectors import by_day, said_between
from rooms.memory.selectors import versions_in, visible_tally
from rooms.memory.uploads.models import ZIP
from rooms.memory.uploads.waiting import set_aside

# What a list can be asked for -> (the states in it, the tally's columns that count them).
LISTS: dict[str, tuple[Sequence[str], Sequence[str]]] = {
    "current": ((State.HELD, State.COMMITTED), ("held", "saved")),
    "held": ((State.HELD,), ("held",)),
    "committed": ((State.COMMITTED,), ("saved",)),
    "discarded": ((State.DISCARDED,), ("dismissed",)),
    "corrections": (CORRECTIONS, ("corrections",)),
    "retracted": ((State.RETRACTED,), ()),
    "superseded": ((State.SUPERSEDED,), ()),
}


@dataclass
class Rows:
    """A query to be paged, whose count may be known already and whose page may need more work."""

    query: QuerySet[Any]
    count: int | None = None
    finish: Callable[[list[Any]], list[Any]] = list

    def __len__(self) -> int:
        return self.query.count() if self.count is None else self.count

    def __getitem__(self, part: slice) -> list[Any]:
        # Sorting and skipping bare keys is far cheaper than doing so with every joined column.
        return self.finish(list(self.query.filter(pk__in=self.query.values("pk")[part])))


def listed(engagement: Engagement, name: str) -> QuerySet[AssertionVersion]:
    states, _ = LISTS[name]
    found = versions_in(engagement, *states).select_related("status__ended_by", "status__rationale")
    return found if name in ("held", "committed") else found.order_by("status__display_number", "number")


def within_days(
    versions: QuerySet[AssertionVersion], *, since: date | None = None, until: date | None = None, order: str = ""
) -> QuerySet[AssertionVersion]:
    """By when they were said. The `order` is "said_on", "-said_on", or empty to leave it."""
    found = versions.filter(said_between(since, until))
    return by_day(found, newest_first=order.startswith("-")) if order else found


def tallied(tally: Tally, name: str) -> int | None:
    _, columns = LISTS[name]
    return sum(getattr(tally, column) for column in columns) if columns else None


def waiting_tally(engagement: Engagement) -> tuple[Tally, int]:
    """With boilerplate taken out of the held notes, and how much of it there is. Never to be saved."""
    tally = visible_tally(engagement)
    aside = set_aside([engagement]).count() if tally.held else 0
    tally.held -= aside
    return tally, aside


def held_by_source(engagement: Engagement) -> list[dict[str, Any]]:
    """How many notes wait in each source. Those added one by one come under no source."""
    held = VersionStatus.objects.filter(engagement=engagement, state=State.HELD)
    held = held.exclude(version__in=set_aside([engagement]).values("id"))
    rows = held.values_list("assertion__source_id", "assertion__source__name").annotate(Count("id"))
    found = [{"id": source_id, "name": name, "held": count} for source_id, name, count in rows]
    return sorted(found, key=lambda row: (row["id"] is not None, -row["held"], row["name"]))


@dataclass(frozen=True)
class CountedSource:
    source: Source
    held: int
    saved: int
    position: int


def sources_of(engagement: Engagement) -> QuerySet[Source]:
    """A zip is none: each of its files is."""
    return (
        Source.objects.filter(engagement=engagement)
        .exclude(uploads__format=ZIP, last_place=0)
        .order_by("-created_at", "id")
    )


def notes_by_source(sources: list[Source]) -> dict[UUID, int]:
    """In any state, which an index alone can count."""
    return dict(Assertion.objects.filter(source__in=sources).values_list("source_id").annotate(notes=Count("*")))


def counted_sources(engagement: Engagement) -> Rows:
    return Rows(sources_of(engagement), finish=partial(with_counts, engagement))


def with_counts(engagement: Engagement, sources: list[Source]) -> list[CountedSource]:
    statuses = VersionStatus.objects.filter(assertion__source__in=sources)
    counts: dict[tuple[UUID, str], int] = {
        (source_id, state): count
        for source_id, state, count in statuses.values_list("assertion__source_id", "state").annotate(Count("id"))
    }
    return [
        CountedSource(
            each, counts.get((each.id, State.HELD), 0), counts.get((each.id, State.COMMITTED), 0), engagement.position
        )
        for each in sources
    ]
