"""Drift: raise a consideration when a saved note or a draft seems to break a constraint of the brief."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from loomworks.jobs.run import JobRun
from loomworks.teams.briefs.selectors import brief_parts
from rooms.considerations.actions import open_consideration
from rooms.considerations.constraints import constraints_in
from rooms.considerations.findings import Finding, find_drift
from rooms.considerations.models import Consideration, DriftWatch, Origin
from rooms.memory.models import AssertionVersion
from rooms.memory.selectors import memory_position, standing_versions

NOTES_PER_STEP = 400
MODEL_CALLS = 10  # In each job. The rules read everything.
OPEN_PER_CONSTRAINT = 20  # A constraint that is worded too widely must not bury the inbox.


def _constraints(run: JobRun) -> list[str]:
    return constraints_in(brief_parts(engagement=run.engagement)["constraints"])


def check_drift(run: JobRun) -> None:
    """Checks the notes saved since last time, or all of them once the constraints have changed."""
    engagement, constraints = run.engagement, _constraints(run)
    if not constraints:
        return
    digest = hashlib.sha256("\n".join([str(engagement.id), *constraints]).encode()).hexdigest()
    watch = DriftWatch.objects.filter(engagement=engagement, constraints_digest=digest).first()
    position, goal, calls = watch.position if watch else 0, memory_position(engagement), MODEL_CALLS
    saved = standing_versions(engagement).order_by("status__committed_position")
    while notes := list(saved.filter(status__committed_position__range=(position + 1, goal))[:NOTES_PER_STEP]):
        texts = [note.content for note in notes]
        findings = find_drift(constraints=constraints, texts=texts, person=run.job.responsible, model_calls=calls)
        position, calls = notes[-1].status.committed_position or goal, 0
        actor = run.actor if findings else None
        with run.storing():
            if actor:
                _raise_on_notes(run, findings, notes)
            reached = {"position": position, "constraints_digest": digest}
            DriftWatch.objects.update_or_create(engagement=engagement, defaults=reached)


def check_draft(
    run: JobRun, *, shape_id: UUID, shape_url: str, label: str, blocks: Sequence[tuple[str, Sequence[UUID]]]
) -> None:
    """For the drafting job, outside any transaction and before it finishes. A block is its text and its note versions.

    It raises at most one consideration for each constraint, and none that a note beneath the block has already raised.
    """
    if not (constraints := _constraints(run)):
        return
    texts = [text for text, _ in blocks]
    findings = find_drift(constraints=constraints, texts=texts, person=run.job.responsible, model_calls=MODEL_CALLS)
    if not findings:
        return
    actor = run.actor
    with run.storing():
        raised = _already_raised(run)
        for place, constraint, reason in findings:
            text, version_ids = blocks[place]
            if raised.isdisjoint((str(each), constraint) for each in [shape_id, *version_ids]):
                raised.add((str(shape_id), constraint))
                open_consideration(
                    engagement=run.engagement,
                    actor=actor,
                    question=f"Does {label[:400]} break a constraint of the brief?",
                    detail=f"{reason} The draft says: “{text[:2_000]}”",
                    origin=Origin.DRIFT,
                    shape_id=shape_id,
                    shape_url=shape_url,
                    rests_on=version_ids,
                    constraint=constraint,
                )


def _raise_on_notes(run: JobRun, findings: list[Finding], notes: list[AssertionVersion]) -> None:
    raised = _already_raised(run)
    drift = Consideration.objects.filter(engagement=run.engagement, origin=Origin.DRIFT)
    waiting = Counter(drift.filter(state=Consideration.State.OPEN).values_list("constraint__body", flat=True))
    still_saved = standing_versions(run.engagement).filter(id__in=[note.id for note in notes])
    standing = set(still_saved.values_list("id", flat=True))
    for place, constraint, reason in findings:
        note = notes[place]
        if (
            note.id in standing
            and (str(note.id), constraint) not in raised
            and waiting[constraint] < OPEN_PER_CONSTRAINT
        ):
            waiting[constraint] += 1
            open_consideration(
                engagement=run.engagement,
                actor=run.actor,
                question=f"Does note #{note.display_number} break a constraint of the brief?",
                detail=reason,
                origin=Origin.DRIFT,
                note=note,
                constraint=constraint,
            )


def _already_raised(run: JobRun) -> set[tuple[str, str]]:
    """Each note version or draft with a constraint. A question that a person has closed is not asked again."""
    drift = Consideration.objects.filter(engagement=run.engagement, origin=Origin.DRIFT)
    return {
        (str(subject), constraint)
        for note_id, shape_id, rests_on, constraint in drift.values_list(
            "note", "shape_id", "rests_on", "constraint__body"
        )
        for subject in (note_id or shape_id, *rests_on)
    }
