"""What other people changed in a person's projects since a mark. No query goes through a project's whole history."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import Case, Count, Exists, IntegerField, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from delegation.home.models import Mark
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement, Membership
from loomworks.record.access import Right, live_memberships, projects_of
from loomworks.record.models import Event
from loomworks.text import counted
from rooms.memory.events import COMMITTED, MARK_INHERITED, MARKED, SOURCE_MARKED
from rooms.memory.models import CORRECTIONS, State, VersionStatus
from rooms.memory.readings.models import Entry, ReadingProgress
from rooms.memory.readings.vocabulary import EntryState, Kind
from rooms.memory.registers.selectors import CURRENT_FOR, load
from rooms.rendering.models import Render
from rooms.rendering.selectors import ALERTING, renders
from rooms.shaping.models import Citation

MOST_PROJECTS = 100
NOTES_COUNTED = 1_000


@dataclass(frozen=True)
class Span:
    """The positions after `after`, up to `upto`."""

    project: Engagement
    after: int
    upto: int


@dataclass(frozen=True)
class ProjectNews:
    project: Engagement
    notes: int
    is_capped: bool  # There are more notes, and perhaps more earlier decisions, than were counted.
    new_decisions: int
    earlier_decisions: int  # Newly saved, but of a day long past, or of no known day.

    @property
    def notes_in_words(self) -> str:
        return ("over " if self.is_capped else "") + counted(self.notes, "note")

    @property
    def decisions_in_words(self) -> str:
        new = counted(self.new_decisions, "new decision") if self.new_decisions else ""
        if not self.earlier_decisions:
            return new
        earlier = f"{'at least ' if self.is_capped else ''}{counted(self.earlier_decisions, 'earlier decision')}"
        return f"{new} and {earlier}" if new else earlier


@dataclass(frozen=True)
class News:
    since: Mark
    until: Mark
    is_reading: bool  # Some saved notes have yet to be read. They will be news once they are.
    projects: list[ProjectNews] = field(default_factory=list)
    decisions: list[Entry] = field(default_factory=list)
    documents: list[Render] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.projects or self.documents)

    @property
    def decision_count(self) -> int:
        return sum(each.new_decisions for each in self.projects)

    @property
    def more_decisions(self) -> int:
        return self.decision_count - len(self.decisions)


def news_for(person: Person, since: Mark, *, most: int) -> News:
    now, spans = timezone.now(), _spans(person, since)
    moved = [span for span in spans if span.upto > span.after][:MOST_PROJECTS]
    # A project beyond the limit keeps its place, and so gets its turn.
    reached = {str(span.project.id): span.after for span in spans} | {str(span.project.id): span.upto for span in moved}
    until, is_reading = Mark(now, reached), any(span.upto < span.project.position for span in spans)
    if not moved:
        return News(since, until, is_reading)
    lately = timezone.localdate(since.at) - CURRENT_FOR
    decided = _new_decisions(person, moved, lately)
    counts = Counter(dict(decided.values_list("engagement").annotate(Count("id"))))
    newest = decided.order_by("-sort_day", "engagement", "display_number", "start").values_list("id", flat=True)
    return News(
        since,
        until,
        is_reading,
        projects=[
            ProjectNews(project, min(notes, NOTES_COUNTED), notes > NOTES_COUNTED, counts[project.id], earlier)
            for project, notes, earlier in _saved_by_others(person, moved, lately)
            if notes
        ],
        decisions=load(list(newest[:most])) if counts else [],
        documents=list(_gone_out_of_date(person, moved)[:most]),
    )


def _spans(person: Person, since: Mark) -> list[Span]:
    """Nothing from before they joined is news, and a saved note is none until it has been read."""
    log = Event.objects.filter(engagement=OuterRef("id"))

    def position_at(moment: datetime | OuterRef) -> Coalesce:
        return Coalesce(Subquery(log.filter(at__lte=moment).order_by("-at", "-position").values("position")[:1]), 0)

    unread = log.filter(kind=COMMITTED.name, position__gt=OuterRef("read_to")).order_by("position")
    projects: Any = projects_of(person, right=Right.ADD).order_by("-last_event_at")
    projects = projects.alias(
        joined_at=Subquery(live_memberships(person).filter(engagement=OuterRef("id")).values("started_at")),
        read_to=Coalesce(Subquery(ReadingProgress.objects.filter(engagement=OuterRef("id")).values("position")), 0),
    ).annotate(
        joined=position_at(OuterRef("joined_at")),
        then=position_at(since.at),
        first_unread=Subquery(unread.values("position")[:1]),
    )
    return [
        Span(
            project,
            after=max(project.joined, since.positions.get(str(project.id), project.then)),
            upto=project.first_unread - 1 if project.first_unread else project.position,
        )
        for project in projects
    ]


def _within(spans: Sequence[Span], column: str) -> Q:
    return reduce(
        or_, (Q((f"{column}__range", (span.after + 1, span.upto)), engagement=span.project) for span in spans)
    )


def _decisions() -> QuerySet[Entry]:
    return Entry.objects.filter(kind=Kind.DECISION).exclude(state=EntryState.STRUCK)


def _new_decisions(person: Person, spans: Sequence[Span], lately: date) -> QuerySet[Entry]:
    saved = VersionStatus.objects.filter(_within(spans, "committed_position"), version=OuterRef("version"))
    by_others = Exists(saved.filter(state=State.COMMITTED).exclude(committed_by=person))
    return _decisions().filter(by_others, engagement__in=[span.project for span in spans], sort_day__gte=lately)


class _Total(Subquery):
    """The sum of `amount` over a query that has a limit."""

    template = "(SELECT COALESCE(SUM(counted.amount), 0) FROM (%(subquery)s) counted)"
    output_field = IntegerField()


def _saved_by_others(person: Person, spans: Sequence[Span], lately: date) -> list[tuple[Engagement, int, int]]:
    """For each project: the notes, and the earlier decisions in them."""
    # Naming the others, and not leaving the person out, skips their own import in the index.
    others = Membership.objects.filter(engagement=OuterRef(OuterRef("id"))).exclude(person=person).values("person")
    saved = VersionStatus.objects.filter(
        engagement=OuterRef("id"),
        committed_by__in=others,
        committed_position__gt=OuterRef("after"),
        committed_position__lte=OuterRef("upto"),
        ended_at=None,
    )
    earlier = _decisions().filter(version=OuterRef("version"), sort_day__lt=lately).values("version")
    in_note = Coalesce(Subquery(earlier.annotate(entries=Count("id")).values("entries")), 0)
    projects: Any = Engagement.objects.filter(id__in=[span.project.id for span in spans]).order_by("-last_event_at")
    projects = projects.alias(
        after=Case(*(When(id=span.project.id, then=span.after) for span in spans)),
        upto=Case(*(When(id=span.project.id, then=span.upto) for span in spans)),
    ).annotate(
        notes=_Total(saved.values(amount=Value(1))[: NOTES_COUNTED + 1]),
        earlier=_Total(saved.values(amount=in_note)[:NOTES_COUNTED]),
    )
    return [(project, project.notes, int(project.earlier)) for project in projects]


def _gone_out_of_date(person: Person, spans: Sequence[Span]) -> QuerySet[Render]:
    cited = Citation.objects.filter(
        shape=OuterRef(OuterRef("shape")), version=OuterRef("version"), block__removed=False
    )
    ended = VersionStatus.objects.filter(_within(spans, "ended_position"), Exists(cited), state__in=CORRECTIONS)
    marks = Event.objects.filter(
        _within(spans, "position"),
        engagement=OuterRef("engagement"),
        kind__in=[MARKED.name, MARK_INHERITED.name, SOURCE_MARKED.name],
    )
    newly_internal = Q(now_internal__gt=0) & Q(Exists(marks.exclude(responsible=person)))
    by_others = Q(Exists(ended.exclude(ended_by=person))) | newly_internal
    return renders().filter(ALERTING, by_others, engagement__in=[span.project for span in spans])
