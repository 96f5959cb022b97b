"""The check that follows holding and saving. It writes flags, and decides nothing."""

import time

from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from loomworks.inference.comparison import model_is_here
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.jobs.models import Job
from loomworks.jobs.run import JobRun
from loomworks.record.models import Event
from loomworks.record.visibility import unrestricted
from rooms.memory.conflicts.aftermath import follow_flags
from rooms.memory.conflicts.flags import find_flags
from rooms.memory.conflicts.models import CheckProgress, Flag
from rooms.memory.conflicts.pairing import NewNotes, pair_with_newly_saved
from rooms.memory.conflicts.selectors import JOB_KIND, progress_of
from rooms.memory.models import State
from rooms.memory.selectors import held_versions, memory_position, standing_versions, versions_in

NOTES_PER_STEP = 50
SECONDS_PER_TURN = 5
MOST_RECHECKED = 2_000  # Of the held notes, and of the newly saved: the newest of each.


@unrestricted()  # Private notes are checked too. Only their speakers can read the flags.
def check_conflicts(run: JobRun) -> None:
    _go_back_with_the_model(run)
    _check_against_newly_saved(run)
    new_notes, deadline = NewNotes(run.engagement), time.monotonic() + SECONDS_PER_TURN
    while _check_new_notes(run, new_notes):
        if time.monotonic() > deadline:  # To the back of the queue, so that uploads and indexing get their turn.
            with run.finishing():
                enqueue_upkeep(kind=JOB_KIND, cause=run.job.authorised_by)
            return


def queue_partial_checks() -> None:
    """For notes that were compared before the model arrived. A failed job is left for a person to ask again."""
    jobs = Job.objects.filter(engagement=OuterRef("engagement"), kind=JOB_KIND)
    partial = CheckProgress.objects.filter(~Exists(jobs), partial_after__isnull=False, engagement__erased_at=None)
    for project in partial.values_list("engagement", flat=True) if model_is_here() else ():
        with transaction.atomic():
            cause = Event.objects.filter(engagement=project, responsible__isnull=False).latest("position")
            enqueue_upkeep(kind=JOB_KIND, cause=cause)


def _go_back_with_the_model(run: JobRun) -> None:
    progress = progress_of(run.engagement)
    if progress.partial_after is not None and model_is_here():
        with run.storing():
            progress.held_position, progress.partial_after = min(progress.partial_after, progress.held_position), None
            progress.save()


def _check_against_newly_saved(run: JobRun) -> None:
    """A note that was clear when it was held may clash with one that has been saved since, or along with it."""
    progress, reached = progress_of(run.engagement), memory_position(run.engagement)
    if reached <= progress.saved_position:
        return
    flags = []
    if progress.held_position:
        lately = standing_versions(run.engagement).filter(status__committed_position__gt=progress.saved_position)
        saved = list(lately.order_by("-status__committed_position")[:MOST_RECHECKED])[::-1]
        held = held_versions(run.engagement).filter(position__lte=progress.held_position).reverse()[:MOST_RECHECKED]
        checked = [*held, *(each for each in saved if each.position <= progress.held_position)] if saved else []
        pairings = list(pair_with_newly_saved(checked, saved))
        flags = find_flags(pairings, person=run.job.responsible, in_bulk=len(pairings) > NOTES_PER_STEP // 5)
    _store(run, flags, saved_position=reached)


def _check_new_notes(run: JobRun, new_notes: NewNotes) -> bool:
    """Held notes, and those that were saved before the check came to them."""
    reached, had_model = progress_of(run.engagement).held_position, model_is_here()
    unchecked = versions_in(run.engagement, State.HELD, State.COMMITTED).filter(position__gt=reached)
    saved = unchecked.filter(status__state=State.COMMITTED).order_by("-position").values_list("position", flat=True)
    if too_old := list(saved[MOST_RECHECKED : MOST_RECHECKED + 1]):
        unchecked = unchecked.filter(Q(status__state=State.HELD) | Q(position__gt=too_old[0]))
    if notes := list(unchecked.order_by("position")[:NOTES_PER_STEP]):
        flags = find_flags([new_notes.pair(note) for note in notes], person=run.job.responsible)
        _store(run, flags, held_position=notes[-1].position, partial_after=None if had_model else reached)
    return bool(notes)


def _store(
    run: JobRun, flags: list[Flag], *, held_position: int = 0, saved_position: int = 0, partial_after: int | None = None
) -> None:
    with run.storing():
        known = Flag.objects.filter(held__in={flag.held_id for flag in flags}).values_list("held_id", "saved_id")
        met = set(known) if flags else set()
        new = [flag for flag in flags if (flag.held_id, flag.saved_id) not in met]
        Flag.objects.bulk_create(new, ignore_conflicts=True)
        follow_flags(run, new)
        progress = progress_of(run.engagement)
        progress.held_position = max(held_position, progress.held_position)
        progress.saved_position = max(saved_position, progress.saved_position)
        progress.partial_after = partial_after if progress.partial_after is None else progress.partial_after
        progress.save()
