"""Reads of readings. A version from `all_versions` has its own already: `version.said_on`, `version.reading`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date
from uuid import UUID

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.errors import NotFound
from loomworks.record.models import Event
from rooms.memory import events as note_events
from rooms.memory.models import AssertionVersion, State
from rooms.memory.readings.models import Assignment, DeclinedSuggestion, Entry, Mention, ReadingProgress, Suggestion
from rooms.memory.readings.reader.subjects import subject_key
from rooms.memory.readings.vocabulary import EntryState, Kind, Precision
from rooms.memory.selectors import standing_versions, tally_of

SAVED, LIVE = (State.COMMITTED,), (State.HELD, State.COMMITTED)
IN_ORDER = ("sort_day", "display_number", "start")
VERSIONS_PER_QUERY = 1_000


def all_entries() -> QuerySet[Entry]:
    """In day order, with everything that a row shows, in one query."""
    related = ("version__text", "version__status", "version__assertion__source", "owner_member", "ended_by")
    return Entry.objects.select_related(*related).order_by(*IN_ORDER)


def entries(
    engagement: Engagement,
    kind: str | None = None,
    *,
    state: str | None = None,
    overdue: bool = False,
    member: Person | UUID | None = None,
    owner: str = "",
    since: date | None = None,
    until: date | None = None,
    about: str = "",
    note_states: Sequence[str] = SAVED,
    repeats: bool = False,
) -> QuerySet[Entry]:
    """A register, oldest first. What is carried from meeting to meeting comes once, unless `repeats`."""
    found = all_entries().filter(engagement=engagement, version__status__state__in=note_states)
    found = found.filter(state=state) if state else found.exclude(state=EntryState.STRUCK)
    if kind:
        found = found.filter(kind=kind)
    if overdue:
        found = found.filter(state=EntryState.OPEN, due_on__lt=timezone.localdate())
    if member:
        found = found.filter(id__in=Assignment.objects.filter(person=member).values("entry"))
    if owner:
        found = found.filter(owner__icontains=owner)
    if about:
        key = subject_key(about)
        named = Mention.objects.filter(engagement=engagement, identifier=key)
        in_or_above = Q(start__gte=OuterRef("start"), start__lt=OuterRef("end")) | Q(start=None)
        inside = named.filter(in_or_above, version=OuterRef("version"))
        is_on_it = Q(subject_key=key or None) | Q(Exists(inside), version__in=named.values("version"))
        found = found.filter(is_on_it | Q(id__in=found.filter(is_on_it, kind=Kind.DECISION).values("carried_from")))
    if not repeats:
        found = found.filter(carried_from=None)
    return found.filter(said_between(since, until, through=""))


def actions_of(person: Person, engagements: QuerySet[Engagement] | Iterable[Engagement]) -> QuerySet[Entry]:
    """Their open actions in these projects, the soonest due first."""
    theirs = all_entries().filter(assignments__person=person, engagement__in=engagements, carried_from=None)
    found = theirs.filter(kind=Kind.ACTION, state=EntryState.OPEN, version__status__state=State.COMMITTED)
    return found.select_related("engagement").order_by(F("due_on").asc(nulls_last=True), *IN_ORDER)


def entries_by_version(version_ids: Iterable[UUID], *, struck: bool = False) -> dict[UUID, list[Entry]]:
    """In the order of their words, whatever the versions' states, and with later mentions too."""
    found: dict[UUID, list[Entry]] = defaultdict(list)
    ids, rows = list(version_ids), all_entries() if struck else all_entries().exclude(state=EntryState.STRUCK)
    for at in range(0, len(ids), VERSIONS_PER_QUERY):
        for entry in rows.filter(version__in=ids[at : at + VERSIONS_PER_QUERY]).order_by("start"):
            found[entry.version_id].append(entry)
    return found


def get_entry(*, engagement: Engagement, entry_id: UUID) -> Entry:
    found = all_entries().filter(engagement=engagement, id=entry_id).first()
    if found is None:
        raise NotFound("There is no such entry in this project's registers.")
    return found


def mentions_of(entry: Entry) -> QuerySet[Entry]:
    """Each saved note in which an entry was given, carried or told again."""
    first = entry.carried_from or entry.id
    return all_entries().filter(Q(id=first) | Q(carried_from=first), version__status__state=State.COMMITTED)


def later_decisions(entry: Entry) -> QuerySet[Entry]:
    """What was decided on the same subject afterwards."""
    same = entries(entry.engagement, Kind.DECISION).filter(subject_key=entry.subject_key or None)
    return same.filter(sort_day__gt=entry.sort_day) if entry.said_on else same.none()


def suggestions(engagement: Engagement) -> QuerySet[Suggestion]:
    """Those that wait for a person."""
    declined = DeclinedSuggestion.objects.filter(
        assertion=OuterRef("entry__version__assertion"), later=OuterRef("later__assertion")
    )
    found = Suggestion.objects.filter(
        ~Exists(declined),
        engagement=engagement,
        entry__state__in=(EntryState.OPEN, EntryState.STANDING),
        entry__carried_from=None,
        entry__version__status__state=State.COMMITTED,
        later__status__state=State.COMMITTED,
    )
    related = ("entry__version__text", "entry__version__status", "later__text", "later__status", "later__reading")
    return found.select_related(*related).order_by("entry__sort_day", "later__position", "id")


def said_between(since: date | None, until: date | None, *, through: str = "reading__") -> Q:
    """For a query of versions. A note known only by its month is in any period that touches the month."""
    day, within = f"{through}said_on", Q()
    if since:
        only_its_month = Q(**{f"{through}precision": Precision.MONTH, day: since.replace(day=1)})
        within &= Q(**{f"{day}__gte": since.replace(day=1)}) & (Q(**{f"{day}__gte": since}) | only_its_month)
    if until:
        within &= Q(**{f"{day}__lte": until})
    return within


def by_day(versions: QuerySet[AssertionVersion], *, newest_first: bool = False) -> QuerySet[AssertionVersion]:
    """Notes of an unknown day come last either way, and one day's notes stay in their order."""
    day = F("reading__said_on")
    return versions.order_by((day.desc if newest_first else day.asc)(nulls_last=True), "status__display_number")


def notes_about(engagement: Engagement, subject: str) -> QuerySet[AssertionVersion]:
    """The saved notes that have this subject or name this identifier, oldest first."""
    key = subject_key(subject) or None
    named = Mention.objects.filter(engagement=engagement, identifier=key).values("version")
    on_it = AssertionVersion.objects.filter(reading__engagement=engagement, reading__subject_key=key).values("id")
    return by_day(standing_versions(engagement).filter(Q(id__in=named) | Q(id__in=on_it)))


def progress_of(engagement: Engagement) -> ReadingProgress:
    return ReadingProgress.objects.filter(engagement=engagement).first() or ReadingProgress(engagement=engagement)


def unread(engagement: Engagement) -> int:
    """About how many notes wait to be read, or to be tied to the others. It is 0 only when none does."""
    progress = progress_of(engagement)
    kinds = [note_events.HELD.name, note_events.REVISED.name, note_events.COMMITTED.name]
    waiting = Event.objects.filter(engagement=engagement, kind__in=kinds, position__gt=progress.position)
    count = waiting.values("subject_id").distinct().count()
    return count or (0 if progress.edition else min(tally_of(engagement).saved, 1))
