"""The job that follows holding and saving. It also reads what an earlier release or an import left unread."""

import time
from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from loomworks.inference.gateway.calls import is_trusted
from loomworks.inference.local import EMBEDDER, model_status
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.jobs.models import ACTIVE_STATES, Job
from loomworks.jobs.run import JobRun
from loomworks.record.models import Event
from loomworks.record.visibility import unrestricted
from loomworks.teams import events as team_events
from rooms.memory import events as note_events
from rooms.memory.models import AssertionVersion, Tally
from rooms.memory.readings import events
from rooms.memory.readings.actions import batches, match_owners_again, store_readings
from rooms.memory.readings.keyed import read_with_claude
from rooms.memory.readings.links import link_notes
from rooms.memory.readings.models import Entry, ReadingProgress
from rooms.memory.readings.selectors import LIVE, progress_of
from rooms.memory.readings.sources import read_versions, versions_to_read

KIND = "read_notes"
READER = 5  # Raise it when notes would be read differently, and every project is read again.
NOTES_PER_STEP = 1_000
NOTES_PER_KEYED_STEP = 120  # Claude is slow, and nothing of a step is stored until its end.
SECONDS_PER_TURN = 5
PAUSE_AFTER_FAILURE = timedelta(minutes=5)

CHANGING = [kind.name for kind in (note_events.HELD, note_events.REVISED, note_events.MARKED)]
ENDING = [kind.name for kind in (note_events.DISCARDED, note_events.RETRACTED, note_events.LAPSED)]
OF_MEMBERS = [kind.name for kind in (team_events.MEMBER_JOINED, team_events.MEMBER_LEFT)]
CORRECTING = [kind.name for kind in (events.DATED, events.SOURCE_DATED, events.ADDED)]
FOLLOWED = [*CHANGING, note_events.COMMITTED.name, *ENDING, *OF_MEMBERS, *CORRECTING]


def current_edition() -> int:
    """What was read before the model arrived is read again with it."""
    return 2 * READER + model_status(EMBEDDER).ready


@unrestricted()  # Private notes are read too. Only their speakers can see the readings.
def read_notes(run: JobRun) -> None:
    deadline, edition = time.monotonic() + SECONDS_PER_TURN, current_edition()
    while _follow_events(run, edition) or _fill_gaps(run, edition):
        if time.monotonic() > deadline:  # To the back of the queue, so that uploads and indexing get their turn.
            with run.finishing():
                enqueue_upkeep(kind=KIND, cause=run.job.authorised_by)
            return


def queue_unread() -> None:
    project = OuterRef("engagement")
    progress = ReadingProgress.objects.filter(engagement=project)
    lately = Q(state__in=ACTIVE_STATES) | Q(
        state=Job.State.FAILED, finished_at__gt=timezone.now() - PAUSE_AFTER_FAILURE
    )
    news = Event.objects.filter(engagement=project, kind__in=FOLLOWED, position__gt=OuterRef("reached"))
    behind = Tally.objects.annotate(reached=Coalesce(Subquery(progress.values("position")), 0)).filter(
        Exists(news) | ~Exists(progress.filter(edition__gte=current_edition())),
        ~Exists(Job.objects.filter(lately, engagement=project, kind=KIND)),
        engagement__erased_at=None,
    )
    for project_id in behind.values_list("engagement", flat=True):
        causes = Event.objects.filter(engagement=project_id, responsible__isnull=False)
        if cause := causes.order_by("position").last():
            with transaction.atomic():
                enqueue_upkeep(kind=KIND, cause=cause)


def _follow_events(run: JobRun, edition: int) -> bool:
    progress = progress_of(run.engagement)
    log = Event.objects.filter(engagement=run.engagement, position__gt=progress.position).order_by("position")
    news = list(
        log.values_list("position", "kind", "subject_id")[: NOTES_PER_KEYED_STEP if is_trusted() else NOTES_PER_STEP]
    )
    if not news:
        return False
    changed = {subject for _, kind, subject in news if kind in CHANGING}
    marked = {subject for _, kind, subject in news if kind == note_events.MARKED.name}
    subjects = {subject for _, kind, subject in news if kind in FOLLOWED}
    versions = list(versions_to_read().filter(assertion__in=subjects))
    edited = {version.assertion_id for version in versions if version.number > 1}
    live = [version for version in versions if version.state in LIVE]
    due = [
        version
        for version in live
        if version.assertion_id in marked or version.assertion_id in edited
        or (version.assertion_id in changed and not hasattr(version, "reading"))
    ]  # fmt: skip
    if dated := [subject for _, kind, subject in news if kind == events.SOURCE_DATED.name]:
        redated = Entry.objects.filter(version__assertion__source__in=dated)
        subjects |= set(redated.values_list("version__assertion", flat=True))
    link_notes(run, subjects | _read(run, due, edition))
    with run.storing():
        if any(kind in OF_MEMBERS for _, kind, _ in news) and progress.position:
            match_owners_again(run.engagement)
        progress = progress_of(run.engagement)
        progress.edition = min(progress.edition, edition) if progress.position else edition
        progress.position = max(progress.position, news[-1][0])
        progress.save()
    return True


def _fill_gaps(run: JobRun, edition: int) -> bool:
    """Notes that an earlier reader read, or that lost their readings to an erasure."""
    if progress_of(run.engagement).edition >= edition:
        return False
    live = versions_to_read().filter(status__engagement=run.engagement, status__state__in=LIVE)
    due = list(live.exclude(reading__edition__gte=edition).order_by("status__display_number")[:NOTES_PER_STEP])
    link_notes(run, _read(run, due, edition))
    if not due:
        with run.storing():
            ReadingProgress.objects.filter(engagement=run.engagement).update(edition=edition)
    return bool(due)


def _read(run: JobRun, due: Sequence[AssertionVersion], edition: int) -> set[UUID]:
    """Gives the notes whose readings changed."""
    made = read_versions(due, edition=edition, improve=partial(read_with_claude, run)) if due else []
    for batch in batches(made):
        with run.storing():
            mentions = [mention for _, mentions in batch for mention in mentions]
            store_readings(run.engagement, [reading for reading, _ in batch], mentions)
    return {reading.version.assertion_id for reading, _ in made}
