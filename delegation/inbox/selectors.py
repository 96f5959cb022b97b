"""What the inbox and Home read. The number of queries never depends on the number of projects."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import groupby
from operator import or_
from typing import Any, overload
from uuid import UUID

from django.db.models import Q, QuerySet

from delegation.inbox.accountability import Act, explain
from delegation.inbox.items import SECTIONS, Item, Section
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.jobs.selectors import visible_jobs
from loomworks.record.access import engagements_of, projects_of
from loomworks.record.models import Event
from loomworks.teams.notifications.models import Notification

RECENT_PROJECTS = 12
RECENT_EVENTS_EACH = 15
RECENT_LINES = 12


class Inbox(Sequence[Item]):
    """Everything that waits for one person, section after section. Only the slice asked for is loaded."""

    def __init__(
        self,
        *,
        person: Person,
        kind: str = "",
        project: UUID | None = None,
        unfolded: bool = False,
        personal: bool = True,
    ) -> None:
        self.person, self.kind, self.project = person, kind, project
        self.unfolded, self.personal = unfolded, personal

    @cached_property
    def _sections(self) -> list[tuple[Section, QuerySet[Any], int]]:
        sections = []
        for section in map(Section.unfolded, SECTIONS) if self.unfolded else SECTIONS:
            places = section.places(self.person)
            places = places.filter(id=self.project) if self.project else places
            places = places if self.personal else places.filter(owner=None)
            rows = section.waiting(self.person, places)
            sections.append((section, rows, section.count(rows, places)))
        return sections

    @property
    def counts(self) -> dict[str, int]:
        """By kind, whichever kind is being shown."""
        counts: dict[str, int] = {}
        for section, _, count in self._sections:
            counts[section.kind] = counts.get(section.kind, 0) + count
        return counts

    def first_of(self, kind: str, most: int) -> list[Item]:
        sections = ((section, rows) for section, rows, count in self._sections if count and section.kind == kind)
        return [section.item(row) for section, rows in sections for row in rows[:most]][:most]

    def __len__(self) -> int:
        return self.counts[self.kind] if self.kind else sum(self.counts.values())

    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def __getitem__(self, index: int | slice) -> Item | list[Item]:
        if isinstance(index, int):
            return self[index : index + 1 or None][0]
        start, stop, _ = index.indices(len(self))
        items: list[Item] = []
        for section, rows, count in self._sections:
            if self.kind not in ("", section.kind):
                continue
            if count and start < count and stop > 0:
                items += [section.item(row) for row in rows[max(start, 0) : stop]]
            start, stop = start - count, stop - count
        return items


@dataclass(frozen=True)
class RecentAct:
    act: Act
    project: Engagement
    repeated: bool


def projects_needing(person: Person) -> set[UUID]:
    """The ids of the places where anything waits for this person."""
    return {place for section in SECTIONS for place in section.needing(person)}


def running_jobs(*, person: Person) -> QuerySet[Job]:
    return _jobs_of(person).filter(state__in=ACTIVE_STATES)


def failed_jobs(*, person: Person) -> QuerySet[Job]:
    return _jobs_of(person).filter(state=Job.State.FAILED, responsible=person)


def _jobs_of(person: Person) -> QuerySet[Job]:
    return visible_jobs().filter(engagement__in=engagements_of(person)).select_related("engagement")


def recent_acts(*, person: Person) -> list[RecentAct]:
    """Reads only the tail of each record, so a long history costs nothing. A run of like acts is one line."""
    projects = {project.id: project for project in projects_of(person).order_by("-last_event_at")[:RECENT_PROJECTS]}
    if not projects:
        return []
    tails = (Q(engagement=project, position__gt=project.position - RECENT_EVENTS_EACH) for project in projects.values())
    events = Event.objects.filter(reduce(or_, tails)).select_related("responsible").order_by("-at", "-position")
    runs = [list(run) for _, run in groupby(events, lambda event: (event.engagement_id, event.actor_id, event.kind))]
    acts = explain([run[0] for run in runs[:RECENT_LINES]])
    return [
        RecentAct(act, projects[act.event.engagement_id], len(run) > 1) for act, run in zip(acts, runs, strict=False)
    ]


def notifications_of(*, person: Person) -> QuerySet[Notification]:
    """Leaving a project takes its notifications out of sight too."""
    found = Notification.objects.filter(person=person, engagement__in=engagements_of(person))
    return found.select_related("engagement").order_by("-created_at")


def get_notification(*, person: Person, notification_id: UUID) -> Notification:
    notification = notifications_of(person=person).filter(id=notification_id).first()
    if notification is None:
        raise NotFound("You have no such notification.")
    return notification
