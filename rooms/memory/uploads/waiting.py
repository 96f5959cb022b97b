"""The held notes that are reviewed with their files. A file waits in the latest drop that brought a version of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple
from uuid import UUID

from django.db.models import Count, Exists, Max, Min, OuterRef, Q, QuerySet

from loomworks.engagements.models import Engagement
from rooms.memory.models import AssertionVersion, How, State, VersionStatus
from rooms.memory.uploads.memo import ByProject, Held, remembered
from rooms.memory.uploads.models import ZIP, Drop, Filing, Upload

Places = QuerySet[Engagement] | Iterable[Engagement]

_CHANGES_A_SAVED_NOTE = Exists(VersionStatus.objects.filter(assertion=OuterRef("assertion"), state=State.COMMITTED))
# It takes in people's edits, but not what anybody proposes for a saved note.
_IS_ITS_SOURCES = Q(how=How.UPLOADED) | Q(~_CHANGES_A_SAVED_NOTE, how=How.TYPED)
# A change to a saved note is never set aside, or the old words would stand with nobody told.
_IS_BOILERPLATE = Q(reading__boilerplate__gt="") & ~Q(_CHANGES_A_SAVED_NOTE)


def _dropped() -> QuerySet[Upload]:
    return Upload.objects.filter(drop__isnull=False, unreadable=False).exclude(filing=Filing.PENDING)


def latest_dropped() -> QuerySet[Upload]:
    return _dropped().filter(~Exists(_dropped().filter(source=OuterRef("source"), number__gt=OuterRef("number"))))


def is_from_a_file() -> Q:
    """For a query of held versions."""
    return Q(_IS_ITS_SOURCES, Exists(_dropped().filter(source=OuterRef("assertion__source"))))


def _held(places: Places | Iterable[UUID]) -> QuerySet[AssertionVersion]:
    held = {"status__engagement__in": places, "status__state": State.HELD, "status__private_to": None}
    return AssertionVersion.objects.filter(**held)


def held_from_files(places: Places) -> QuerySet[AssertionVersion]:
    return _held(places).filter(is_from_a_file())


class HeldFile(NamedTuple):
    project: UUID
    drop: UUID
    held: Held


def held_files(places: Places) -> list[HeldFile]:
    """`held_from_files`, counted for each file."""
    counted = {project: sources for project, sources in remembered(places, _count_by_source).items() if sources}
    uploads = _dropped().filter(engagement__in=counted).order_by("number").values_list("engagement", "source", "drop")
    latest = {(project, source): drop for project, source, drop in uploads if source in counted[project]}
    return [HeldFile(project, drop, counted[project][source]) for (project, source), drop in latest.items()]


def _count_by_source(projects: list[UUID]) -> ByProject:
    by_source = _held(projects).filter(_IS_ITS_SOURCES).values_list("engagement", "assertion__source")
    counted: ByProject = {}
    for project, source, notes, aside, last in by_source.annotate(
        notes=Count("id"), aside=Count("id", filter=_IS_BOILERPLATE), last=Max("position")
    ):
        if source:
            counted.setdefault(project, {})[source] = Held(notes, notes - aside, last)
    return counted


def set_aside(places: Places) -> QuerySet[AssertionVersion]:
    """Boilerplate. It stays held, so that it can be restored, but it waits for nobody."""
    return held_from_files(places).filter(_IS_BOILERPLATE)


def waiting_from_files(places: Places) -> QuerySet[AssertionVersion]:
    return held_from_files(places).exclude(_IS_BOILERPLATE)


def in_drop(drop: Drop) -> Q:
    """For a query of versions."""
    return Q(assertion__source__in=latest_dropped().filter(drop=drop).values("source"))


@dataclass
class WaitingDrop:
    drop: Drop
    title: str
    notes: int
    version: int  # The position at which the last of its notes was held, boilerplate included.

    @property
    def id(self) -> UUID:
        return self.drop.id

    @property
    def engagement(self) -> Engagement:
        return self.drop.engagement


class WaitingDrops:
    """Newest first. Counting them loads none, and a slice loads only its own."""

    def __init__(self, places: Places) -> None:
        by_drop: dict[UUID, list[Held]] = defaultdict(list)
        for file in held_files(places):
            by_drop[file.drop].append(file.held)
        self._held = {drop: files for drop, files in by_drop.items() if any(file.waiting for file in files)}

    def __len__(self) -> int:
        return len(self._held)

    def __iter__(self) -> Iterator[WaitingDrop]:
        return iter(self[:])

    def __getitem__(self, part: slice) -> list[WaitingDrop]:
        drops = Drop.objects.order_by("-created_at", "id")
        found = drops.filter(id__in=drops.filter(id__in=self._held).values("id")[part])
        is_file = ~Q(uploads__format=ZIP)
        named = found.annotate(  # type: ignore[no-redef]  # It fills the cached `agent_name`.
            files=Count("uploads", filter=is_file),
            name=Min("uploads__file_name__body", filter=is_file),
            agent_name=Min("uploads__author_agent__name", filter=Q(uploads__packed_in=None)),
            message_name=Min("uploads__file_name__body", filter=Q(uploads__file_name__body__endswith=".eml")),
        )
        return [
            WaitingDrop(
                drop,
                _title(drop, drop.name, drop.files),
                notes=sum(file.waiting for file in self._held[drop.id]),
                version=max(file.last for file in self._held[drop.id]),
            )
            for drop in named.select_related("person", "engagement", "mailed_by")
        ]


def _title(drop: Drop, first_name: str, files: int) -> str:
    if drop.mailed_by:
        what = (vars(drop)["message_name"] or first_name).rpartition("/")[2].removesuffix(".eml")
        return f"{drop.mailed_by.name}: {what}"
    return first_name if files == 1 else f"{files:,} files"
