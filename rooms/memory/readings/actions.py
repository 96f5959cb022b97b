"""Store readings, with people's corrections laid over them. The caller holds the project's lock. No event is due."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Model, Q, QuerySet

from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.record.access import engagements_of
from loomworks.record.log import lock_engagement
from loomworks.record.visibility import unrestricted
from rooms.memory.models import AssertionVersion
from rooms.memory.readings.corrections import entries_of
from rooms.memory.readings.models import (
    Assignment,
    BoilerplateCorrection,
    DayCorrection,
    Entry,
    EntryCorrection,
    Mention,
    Reading,
)
from rooms.memory.readings.owners import Members
from rooms.memory.readings.reader.boilerplate import FEWEST_FILES
from rooms.memory.readings.reader.notes import Day
from rooms.memory.readings.selectors import LIVE
from rooms.memory.readings.threads import SETTLED, settle
from rooms.memory.readings.vocabulary import Boilerplate, DayBasis

ROWS_PER_QUERY = 500
Item = TypeVar("Item")


def batches(items: Iterable[Item]) -> Iterator[list[Item]]:
    every = list(items)
    return (every[at : at + ROWS_PER_QUERY] for at in range(0, len(every), ROWS_PER_QUERY))


@unrestricted()
def store_readings(engagement: Engagement, readings: Sequence[Reading], mentions: Sequence[Mention]) -> None:
    ids = [reading.version_id for reading in readings]
    Reading.objects.filter(version__in=ids).delete()
    Mention.objects.filter(version__in=ids).delete()
    entries = _corrected(engagement, readings)
    Reading.objects.bulk_create(readings)
    Mention.objects.bulk_create(mentions)
    _store_entries(engagement, ids, entries)
    _mark_repeated(engagement, {reading.fingerprint for reading in readings} - {""})


@unrestricted()
def apply_corrections(engagement: Engagement, versions: QuerySet[AssertionVersion]) -> None:
    """At once, so that the page after a correction shows it. A note not yet read gets it with its reading."""
    related = ("version__text", "version__status", "version__assertion")
    for ids in batches(versions.values_list("id", flat=True)):
        readings = list(Reading.objects.filter(version__in=ids).select_related(*related))
        entries = _corrected(engagement, readings)
        alike: dict[tuple[Any, ...], list[UUID]] = defaultdict(list)
        columns = ("said_on", "precision", "day_basis", "doubtful", "boilerplate")
        for reading in readings:
            alike[tuple(getattr(reading, column) for column in columns)].append(reading.id)
        for values, reading_ids in alike.items():
            Reading.objects.filter(id__in=reading_ids).update(**dict(zip(columns, values, strict=True)))
        _store_entries(engagement, ids, entries)
        _mark_repeated(engagement, {reading.fingerprint for reading in readings} - {""})


def stored_entries() -> QuerySet[Entry]:
    return Entry.objects.select_related("version__status", "correction__owner")


@unrestricted()
def settle_entries(engagement: Engagement, entries: Iterable[Entry]) -> None:
    """Work out again the state, owner and due day of these stored entries and of their families."""
    members = Members.of(engagement)
    for batch in batches(entries):
        kin = Q(family__in={entry.family for entry in batch} - {None}, version__status__state__in=LIVE)
        ids = {*Entry.objects.filter(kin).values_list("id", flat=True), *(entry.id for entry in batch)}
        whole = [entry for some in batches(ids) for entry in stored_entries().filter(id__in=some)]
        for entry in whole:
            entry.family = entry.family if entry.version.state in LIVE else None
        before = {entry.id: _values(entry, SETTLED) for entry in whole}
        owners = settle(whole, members)
        for entry in whole:
            if _values(entry, SETTLED) != before[entry.id]:
                entry.save(update_fields=SETTLED)
        _assign(engagement, owners)


@unrestricted()
def match_owners_again(engagement: Engagement) -> None:
    """After a change to the members or their names. Only entries whose owner now means somebody else are touched."""
    members = Members.of(engagement)
    by_name = Entry.objects.filter(engagement=engagement, correction__owner_member=None).exclude(owner="")
    assigned: dict[UUID, set[UUID]] = defaultdict(set)
    for entry_id, person_id in Assignment.objects.filter(engagement=engagement).values_list("entry", "person"):
        assigned[entry_id].add(person_id)
    meant = cache(lambda owner: set(members.named(owner)))
    moved = [entry_id for entry_id, owner in by_name.values_list("id", "owner") if assigned[entry_id] != meant(owner)]
    for ids in batches(moved):
        settle_entries(engagement, Entry.objects.filter(id__in=ids))


def follow_renaming(person: Person) -> None:
    for engagement in engagements_of(person):
        with transaction.atomic():
            lock_engagement(engagement)
            match_owners_again(engagement)


def _corrected(engagement: Engagement, readings: Sequence[Reading]) -> list[Entry]:
    notes = [reading.version.assertion for reading in readings]
    ids = [note.id for note in notes]
    days = _Days(engagement, {note.source_id for note in notes}, ids)
    marks = dict(BoilerplateCorrection.objects.filter(id__in=ids).values_list("id", "is_boilerplate"))
    said: dict[UUID, list[EntryCorrection]] = defaultdict(list)
    corrections = EntryCorrection.objects.filter(assertion__in=ids).select_related("subject", "owner", "version__text")
    for correction in corrections.order_by("-position"):
        said[correction.assertion_id].append(correction)
    entries: list[Entry] = []
    for reading, note in zip(readings, notes, strict=True):
        read, given = reading.as_read, days.given(reading.version)
        reading.put_day(given or (Day.parse(read["day"]) if "day" in read else None))
        reading.day_basis = DayBasis.PERSON if given else read.get("basis", "")
        reading.doubtful = not given and "choices" in read
        reading.boilerplate = read.get("boilerplate", "")
        if note.id in marks:
            reading.boilerplate = (reading.boilerplate or Boilerplate.PERSON) if marks[note.id] else ""
        if not reading.version.text.is_erased:
            entries += entries_of(reading.version, reading, said[note.id])
    return list({entry.id: entry for entry in reversed(entries)}.values())


class _Days:
    """The days that people gave. A note's outranks its section's, which outranks its file's."""

    def __init__(self, engagement: Engagement, source_ids: set[UUID | None], note_ids: list[UUID]) -> None:
        rows = DayCorrection.objects.filter(engagement=engagement).exclude(said_on=None)
        self.own = {row.id: row.day for row in rows.filter(id__in=[*note_ids, *filter(None, source_ids)])}
        of_sections = rows.filter(source__in=source_ids - {None}, depth__isnull=False)
        self.sections: dict[tuple[UUID | None, tuple[str, ...]], Day] = {
            (source_id, tuple(heading[:depth])): Day(said_on, precision)
            for source_id, heading, depth, said_on, precision in of_sections.values_list(
                "source", "assertion__heading", "depth", "said_on", "precision"
            ).distinct()
            if said_on and depth is not None and len(heading) >= depth
        }

    def given(self, version: AssertionVersion) -> Day | None:
        source_id, heading = version.assertion.source_id, tuple(version.heading)
        sections = (self.sections.get((source_id, heading[:depth])) for depth in range(len(heading), 0, -1))
        of_the_file = self.own.get(source_id) if source_id else None
        return self.own.get(version.assertion_id) or next(filter(None, sections), of_the_file)


def _store_entries(engagement: Engagement, version_ids: Sequence[UUID], entries: list[Entry]) -> None:
    """An entry that is still there keeps its row, and so its family and its suggestions."""
    old = {entry.id: entry for entry in Entry.objects.filter(version__in=version_ids)}
    fresh = [entry for entry in entries if entry.id not in old]
    owners = settle(fresh, Members.of(engagement)) if fresh else {}
    Entry.objects.bulk_create(fresh)
    _assign(engagement, owners)
    columns = [field.name for field in Entry._meta.concrete_fields if field.name not in ("id", *SETTLED)]
    kept = [entry for entry in entries if entry.id in old]
    for entry in kept:
        if (was := old[entry.id]).kind == entry.kind:
            entry.family = was.family
            entry.own |= {name: value for name, value in was.own.items() if name == "ended_by"}
        if _values(entry, columns) != _values(was, columns):
            entry._state.adding = False
            entry.save(update_fields=columns)
    Entry.objects.filter(id__in=old.keys() - {entry.id for entry in kept}).delete()
    settle_entries(engagement, old.values())


def _assign(engagement: Engagement, owners: dict[UUID, list[UUID]]) -> None:
    for ids in batches(owners):
        had = {(row.entry_id, row.person_id): row.id for row in Assignment.objects.filter(entry__in=ids)}
        due = {(entry_id, person_id) for entry_id in ids for person_id in owners[entry_id]}
        Assignment.objects.filter(id__in=[had[pair] for pair in had.keys() - due]).delete()
        Assignment.objects.bulk_create(
            Assignment(engagement=engagement, entry_id=entry_id, person_id=person_id)
            for entry_id, person_id in due - had.keys()
        )


def _mark_repeated(engagement: Engagement, fingerprints: set[str]) -> None:
    alike = Reading.objects.filter(engagement=engagement, fingerprint__in=fingerprints)
    files = alike.values("fingerprint").annotate(files=Count("version__assertion__source", distinct=True))
    if common := [row["fingerprint"] for row in files.filter(files__gte=FEWEST_FILES)]:
        restored = BoilerplateCorrection.objects.filter(engagement=engagement).values("assertion")
        unmarked = alike.filter(fingerprint__in=common, boilerplate="").exclude(version__assertion__in=restored)
        unmarked.update(boilerplate=Boilerplate.REPEATED)


def _values(row: Model, columns: Iterable[str]) -> list[Any]:
    return [row.serializable_value(column) for column in columns]
