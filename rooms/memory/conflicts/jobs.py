"""The check that follows holding and saving. It writes flags and nothing else."""

import logging
from collections import Counter
from collections.abc import Sequence

from loomworks.inference.gateway.calls import ModelFailure, has_key
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.jobs.run import JobRun
from loomworks.record.visibility import unrestricted
from rooms.memory.conflicts.judge import judge
from rooms.memory.conflicts.model_judge import LONGEST_TEXT, PAIRS_PER_CALL, judge_with_model
from rooms.memory.conflicts.models import Flag
from rooms.memory.conflicts.pairing import Pair, pair_among, pair_with_record
from rooms.memory.conflicts.selectors import JOB_KIND, progress_of
from rooms.memory.selectors import held_versions, memory_position, standing_versions, tally_of

logger = logging.getLogger(__name__)
NOTES_PER_STEP = 100
STEPS_PER_JOB = 5
MOST_RECHECKED = 2_000  # Of the held notes, and of the newly saved: the newest of each.
MODEL_PAIRS_PER_NOTE = 3


@unrestricted()  # Private notes are checked too. Only their speakers can read the flags.
def check_conflicts(run: JobRun) -> None:
    _check_against_newly_saved(run)
    if all(_check_newly_held(run) for _ in range(STEPS_PER_JOB)):
        with run.finishing():  # The rest goes to the back of the queue, so that uploads and indexing get their turn.
            enqueue_upkeep(kind=JOB_KIND, cause=run.job.authorised_by)


def _check_against_newly_saved(run: JobRun) -> None:
    """A note that was clear when it was held may clash with one that has been saved since."""
    progress, reached = progress_of(run.engagement), memory_position(run.engagement)
    if reached <= progress.saved_position:
        return
    pairs = []
    if held := list(
        held_versions(run.engagement).filter(position__lte=progress.held_position).reverse()[:MOST_RECHECKED]
    ):
        saved = standing_versions(run.engagement).filter(status__committed_position__gt=progress.saved_position)
        pairs = pair_among(held, list(saved.order_by("-status__committed_position")[:MOST_RECHECKED]))
    _store(run, _judge(run, pairs), "saved_position", reached)


def _check_newly_held(run: JobRun) -> bool:
    unchecked = held_versions(run.engagement).filter(position__gt=progress_of(run.engagement).held_position)
    held = list(unchecked.order_by("position")[:NOTES_PER_STEP])
    if held:
        pairs = pair_with_record(run.engagement, held) if tally_of(run.engagement).saved else []
        _store(run, _judge(run, pairs), "held_position", held[-1].position)
    return bool(held)


def _judge(run: JobRun, pairs: Sequence[Pair]) -> list[Flag]:
    """Every pair gets the keyless verdict. With a key, Claude's replaces it wherever Claude gives one."""
    verdicts = [judge(new=held.content, saved=saved.content) for held, saved in pairs]
    asked = _worth_asking(pairs, [verdict is not None for verdict in verdicts]) if has_key() else []
    by_model = set()
    for start in range(0, len(asked), PAIRS_PER_CALL):
        part = asked[start : start + PAIRS_PER_CALL]
        texts = [(pairs[at][0].content, pairs[at][1].content) for at in part]
        try:
            judged = judge_with_model(person=run.job.responsible, pairs=texts)
        except ModelFailure as failure:
            logger.warning("The keyless judge stands in for the model.", extra={"failure": failure.kind})
            break
        for index, verdict in judged.items():
            verdicts[part[index]] = verdict
            by_model.add(part[index])
    return [
        Flag(
            engagement=run.engagement,
            held=held,
            saved=saved,
            kind=verdict.kind,
            difference=verdict.difference or "",
            by_model=at in by_model,
        )
        for at, ((held, saved), verdict) in enumerate(zip(pairs, verdicts, strict=True))
        if verdict
    ]


def _worth_asking(pairs: Sequence[Pair], flagged: Sequence[bool]) -> list[int]:
    """Each note's nearest few and whatever the keyless judge flagged. Equal texts need no model."""
    seen: Counter[object] = Counter()
    asked = []
    for at, (held, saved) in enumerate(pairs):
        seen[held.id] += 1
        fits = max(len(held.content), len(saved.content)) <= LONGEST_TEXT
        if fits and held.content != saved.content and (flagged[at] or seen[held.id] <= MODEL_PAIRS_PER_NOTE):
            asked.append(at)
    return asked


def _store(run: JobRun, flags: list[Flag], column: str, position: int) -> None:
    with run.storing():
        Flag.objects.bulk_create(flags, ignore_conflicts=True)
        progress = progress_of(run.engagement)
        setattr(progress, column, max(position, getattr(progress, column)))
        progress.save()
