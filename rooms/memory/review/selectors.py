"""What a drop's review shows. The caller has already been given `Access` to the engagement."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet

from loomworks.accounts.models import Person
from loomworks.jobs.models import ACTIVE_STATES, Job
from rooms.memory.conflicts.contradictions import is_checking
from rooms.memory.conflicts.models import Flag
from rooms.memory.conflicts.selectors import live_flags
from rooms.memory.conflicts.selectors import progress_of as check_progress
from rooms.memory.models import AssertionVersion, How, Source
from rooms.memory.readings.models import Entry, Reading
from rooms.memory.readings.reader.notes import Day
from rooms.memory.readings.selectors import LIVE, all_entries
from rooms.memory.readings.vocabulary import EntryState, Kind
from rooms.memory.selectors import all_versions
from rooms.memory.uploads import waiting
from rooms.memory.uploads.drops import DropProgress
from rooms.memory.uploads.models import Change, Drop, Filing, Upload
from rooms.memory.uploads.selectors import uploads_of

READING_JOB = "read_notes"
Versions = QuerySet[AssertionVersion]
IN_FILE_ORDER = ("assertion__source__name", "assertion__place", "status__display_number")


@dataclass(frozen=True)
class DayQuestion:
    """Notes of one file whose date can be read in several ways, or a whole file that gives none."""

    source: Source
    example: AssertionVersion
    notes: int
    choices: list[Day]


@dataclass(frozen=True)
class Boilerplate:
    """Set-aside notes that have the same words."""

    example: AssertionVersion
    notes: int


@dataclass(frozen=True)
class Review:
    """A drop as `person` saw it at `position`. What others have added or edited since is no part of it."""

    drop: Drop
    person: Person
    position: int

    @cached_property
    def progress(self) -> DropProgress:
        return DropProgress(self.drop, list(uploads_of(self.drop)))

    @property
    def waiting(self) -> Versions:
        seen = Q(position__lte=self.position) | Q(how=How.TYPED, author_person=self.person)
        return waiting.waiting_from_files([self.drop.engagement]).filter(seen, waiting.in_drop(self.drop))

    @property
    def set_aside(self) -> Versions:
        return waiting.set_aside([self.drop.engagement]).filter(waiting.in_drop(self.drop))

    @property
    def flagged(self) -> Versions:
        return self.waiting.filter(_contradicts())

    @property
    def rest(self) -> Versions:
        """What one act confirms. A note that seems to contradict another needs a decision of its own."""
        return self.waiting.filter(~_contradicts())

    def entries(self, kind: str) -> QuerySet[Entry]:
        """The latest meeting first. One that was struck out stays, so that it can be restored."""
        return self._entries().filter(kind=kind).order_by("-sort_day", "display_number", "start")

    def _entries(self) -> QuerySet[Entry]:
        return all_entries().filter(version__in=self.waiting.values("id"), carried_from=None)

    @cached_property
    def is_reading(self) -> bool:
        """Until then, nobody can have seen its decisions, and its boilerplate is not known."""
        jobs = Job.objects.filter(engagement=self.drop.engagement, state__in=ACTIVE_STATES, kind=READING_JOB)
        return self.progress.is_reading or (jobs.exists() and self.waiting.filter(reading=None).exists())

    @cached_property
    def is_comparing(self) -> bool:
        if not is_checking(self.drop.engagement_id):
            return False
        last = self.waiting.aggregate(last=Max("position", default=0))["last"]
        return bool(last > check_progress(self.drop.engagement).held_position)

    @cached_property
    def counts(self) -> dict[str, int]:
        standing = self._entries().exclude(state=EntryState.STRUCK).order_by()
        by_kind = dict(standing.values_list("kind").annotate(Count("id")))
        notes, flagged = self.waiting.count(), self.flagged.count()
        return {
            "contradictions": flagged,
            **{f"{kind}s": by_kind.get(kind, 0) for kind in Kind.values},
            "days": len(self.day_questions),
            "warnings": len(self.files_to_check),
            "files": len(self.progress.files),
            "notes": notes,
            "rest": notes - flagged,
            "set_aside": self.set_aside.count(),
        }

    @cached_property
    def files_to_check(self) -> list[Upload]:
        """Those that failed, have a warning, or were compared with an earlier file."""
        return [upload for upload in (*self.progress.zips, *self.progress.files) if _needs_a_look(upload)]

    @cached_property
    def day_questions(self) -> list[DayQuestion]:
        """Doubtful days first."""
        readings = Reading.objects.filter(version__in=self.waiting.values("id")).order_by("version__position")
        groups: dict[tuple[UUID, tuple[str, ...]], list[UUID]] = defaultdict(list)
        source = "version__assertion__source"
        for source_id, version_id, read in readings.filter(doubtful=True).values_list(source, "version", "as_read"):
            groups[source_id, tuple(read["choices"])].append(version_id)
        some_day = Reading.objects.filter(
            Q(said_on__isnull=False) | Q(doubtful=True), version__assertion__source=OuterRef("id")
        )
        undated = Source.objects.filter(~Exists(some_day), id__in=self.drop.uploads.values("source"))
        for source_id, version_id in readings.filter(**{f"{source}__in": undated}).values_list(source, "version"):
            groups[source_id, ()].append(version_id)
        examples = all_versions().in_bulk([ids[0] for ids in groups.values()])
        return [
            DayQuestion(each.assertion.source, each, len(ids), [Day.parse(choice) for choice in choices])
            for (_, choices), ids in groups.items()
            if (each := examples[ids[0]]).assertion.source
        ]


def _contradicts() -> Exists:
    return Exists(live_flags().filter(held=OuterRef("id"), kind=Flag.Kind.CONTRADICTION))


def _needs_a_look(upload: Upload) -> bool:
    was_compared = upload.is_newer_version or upload.filing == Filing.SEPARATE or Change.REMOVED in upload.counts
    return upload.state == Upload.State.FAILED or bool(upload.warnings) or was_compared


def in_file_order(versions: Versions) -> Versions:
    return all_versions().filter(id__in=versions.values("id")).order_by(*IN_FILE_ORDER)


def boilerplate_in(versions: Versions) -> list[Boilerplate]:
    """The commonest first."""
    alike: dict[str, list[UUID]] = defaultdict(list)
    for version_id, words in versions.order_by("position").values_list("id", "text__body"):
        alike[words].append(version_id)
    examples = all_versions().in_bulk([ids[0] for ids in alike.values()])
    return sorted((Boilerplate(examples[ids[0]], len(ids)) for ids in alike.values()), key=lambda each: -each.notes)


def in_the_same_doubt(version: AssertionVersion) -> tuple[list[UUID], bool]:
    """The notes of its file whose day could be what its own could, and whether they are all of the file."""
    readings = Reading.objects.filter(
        version__assertion__source=version.assertion.source_id, version__status__state__in=LIVE
    )
    choices = version.reading.as_read["choices"]
    doubtful = readings.filter(doubtful=True).values_list("version__assertion", "as_read")
    same = [note_id for note_id, read in doubtful if read["choices"] == choices]
    return same, len(same) == readings.count()
