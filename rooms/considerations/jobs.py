"""Drift: raise a consideration when a saved note or a draft seems to break a constraint of the brief."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef

from loomworks.inference.comparison import model_is_here
from loomworks.jobs.actions import enqueue_upkeep
from loomworks.jobs.models import Job
from loomworks.jobs.run import JobRun
from loomworks.record.models import Event
from loomworks.teams.briefs.selectors import brief_parts
from rooms.considerations.actions import open_consideration
from rooms.considerations.findings import Finding, constraints_in, find_drift
from rooms.considerations.models import Consideration, DriftWatch, Origin, WaitingBreach
from rooms.considerations.selectors import waiting_breaches
from rooms.memory.models import AssertionVersion
from rooms.memory.selectors import memory_position, standing_versions

NOTES_PER_STEP = 400
MODEL_CALLS = 10  # In each job. The keyless comparison reads everything.
OPEN_PER_CONSTRAINT = 20  # A constraint that is worded too widely must not bury the inbox. The rest wait.


def _constraints(run: JobRun) -> list[str]:
    return constraints_in(brief_parts(engagement=run.engagement)["constraints"])


def check_drift(run: JobRun) -> None:
    """Checks the notes saved since last time, or all of them for new constraints or once the model is here."""
    engagement, constraints, has_model = run.engagement, _constraints(run), model_is_here()
    digest = hashlib.sha256("\n".join([str(engagement.id), *constraints]).encode()).hexdigest()
    watch = DriftWatch.objects.filter(engagement=engagement).first()
    if watch is None and not constraints:
        return
    if watch is None or watch.constraints_digest != digest or (watch.partial and has_model):
        with run.storing():
            WaitingBreach.objects.filter(engagement=engagement).delete()
            fresh = {"position": 0, "constraints_digest": digest, "partial": False}
            watch, _ = DriftWatch.objects.update_or_create(engagement=engagement, defaults=fresh)
    if not constraints:
        return
    _raise_waiting(run, constraints)
    goal, calls = memory_position(engagement), MODEL_CALLS
    saved = standing_versions(engagement).order_by("status__committed_position")
    while notes := list(saved.filter(status__committed_position__range=(watch.position + 1, goal))[:NOTES_PER_STEP]):
        texts = [note.content for note in notes]
        findings = find_drift(constraints=constraints, texts=texts, person=run.job.responsible, model_calls=calls)
        watch.position, calls = notes[-1].status.committed_position or goal, 0
        watch.partial = watch.partial or not has_model
        actor = run.actor if findings else None
        with run.storing():
            if actor:
                _raise_on_notes(run, findings, notes, constraints)
            watch.save()


def queue_partial_drift() -> None:
    """For notes that were checked before the model arrived."""
    jobs = Job.objects.filter(engagement=OuterRef("engagement"), kind="check_drift")
    partial = DriftWatch.objects.filter(~Exists(jobs), partial=True, engagement__erased_at=None)
    for project in partial.values_list("engagement", flat=True) if model_is_here() else ():
        with transaction.atomic():
            cause = Event.objects.filter(engagement=project, responsible__isnull=False).latest("position")
            enqueue_upkeep(kind="check_drift", cause=cause)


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


def _raise_waiting(run: JobRun, constraints: list[str]) -> None:
    """As many as each constraint now has room for. The reason is found again, because a waiting row holds no words."""
    waiting, open_now = waiting_breaches(run.engagement), _open_by_constraint(run)
    for place, constraint in enumerate(constraints):
        if not (
            due := list(waiting.filter(constraint_place=place)[: max(OPEN_PER_CONSTRAINT - open_now[constraint], 0)])
        ):
            continue
        notes = [each.note for each in due]
        texts = [note.content for note in notes]
        found = find_drift(constraints=[constraint], texts=texts, person=run.job.responsible, model_calls=0)
        reasons = {finding.place: finding.reason for finding in found}
        findings = [
            Finding(at, constraint, reasons.get(at, "The model took it for a breach.")) for at in range(len(due))
        ]
        with run.storing():
            WaitingBreach.objects.filter(id__in=[each.id for each in due]).delete()
            _raise_on_notes(run, findings, notes, constraints)


def _raise_on_notes(
    run: JobRun, findings: list[Finding], notes: list[AssertionVersion], constraints: list[str]
) -> None:
    raised, open_now = _already_raised(run), _open_by_constraint(run)
    still_saved = standing_versions(run.engagement).filter(id__in=[note.id for note in notes])
    standing = set(still_saved.values_list("id", flat=True))
    waiting = []
    for place, constraint, reason in findings:
        note = notes[place]
        if note.id not in standing or (str(note.id), constraint) in raised:
            continue
        if open_now[constraint] >= OPEN_PER_CONSTRAINT:
            waiting.append(
                WaitingBreach(engagement=run.engagement, note=note, constraint_place=constraints.index(constraint))
            )
            continue
        open_now[constraint] += 1
        open_consideration(
            engagement=run.engagement,
            actor=run.actor,
            question=f"Does note #{note.display_number} break a constraint of the brief?",
            detail=reason,
            origin=Origin.DRIFT,
            note=note,
            constraint=constraint,
        )
    WaitingBreach.objects.bulk_create(waiting, ignore_conflicts=True)


def _open_by_constraint(run: JobRun) -> Counter[str]:
    drift = Consideration.objects.filter(engagement=run.engagement, origin=Origin.DRIFT, state=Consideration.State.OPEN)
    return Counter(drift.values_list("constraint__body", flat=True))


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
