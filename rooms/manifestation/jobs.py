"""Organises a preview or a snapshot."""

import time
from functools import partial
from uuid import UUID, uuid4

import numpy as np

from loomworks.accounts.models import Person
from loomworks.inference import local
from loomworks.inference.gateway.calls import ModelFailure, as_data, ask_model, has_model, is_trusted
from loomworks.inference.local import Vectors
from loomworks.jobs.models import Job
from loomworks.jobs.run import JobFailed, JobRun
from loomworks.jobs.runner import run_job
from loomworks.teams.notifications.actions import notify
from loomworks.teams.notifications.models import Notification
from rooms.manifestation.actions import delete_preview, record_derived, snapshot_url
from rooms.manifestation.models import Grouping, Manifestation, ManifestationGroup, Method, Placement
from rooms.manifestation.organising.additions import append_groups, place_new
from rooms.manifestation.organising.keyed import EXCERPT, Proposal, Unusable, regroup
from rooms.manifestation.organising.keyless import organise
from rooms.manifestation.organising.material import Group, Note
from rooms.manifestation.organising.subjects import FEWEST_MEETINGS, by_subject, join_subjects, minutes_among
from rooms.manifestation.organising.vetting import without_echoes
from rooms.manifestation.selectors import previews_of
from rooms.manifestation.selectors.material import arrangement_of, ended_notes, notes_from
from rooms.memory.models import Assertion, AssertionVersion
from rooms.memory.readings.waiting import await_readings
from rooms.memory.search.selectors import note_vectors
from rooms.memory.selectors import standing_versions

ROWS_IN_A_WRITE = 2_000
VECTORS_IN_A_READ = 500
LONGEST_WAIT = 3_600
SYSTEM = """You organise a project's notes into groups that will become the sections of its documents.
Put every note, by its number, in exactly one group. Aim for 3 to 20 notes in a group, ordered as a reader should meet \
them, and order the groups from the general to the particular. Keep a source's own headings where they serve. \
A label is a short noun phrase in sentence case and in the language of the notes, with no name or number that its \
notes lack; reuse a label already in use when it fits. \
A rationale is one sentence on why the notes belong together."""


def derive_manifestation(run: JobRun) -> None:
    found = Manifestation.objects.filter(job=run.job).select_related("engagement", "previous")
    if (manifestation := found.first()) is None or manifestation.is_organised:
        return
    actor = run.actor if manifestation.number else None
    arranged = previews_of(run.engagement).filter(id=run.job.payload.get("arranged_preview")).first()
    if _may_hold_minutes(manifestation):
        await_readings(run.engagement)
    notes = list(notes_from(standing_versions(run.engagement, as_of=manifestation.position)))
    run.progress(0, len(notes))
    groups = _arrange(manifestation, notes, None if manifestation.afresh else arranged or manifestation.previous, run)
    if not _store(manifestation, groups, run):
        return
    with run.finishing():
        if not found.exists():
            return
        manifestation.note_count, manifestation.group_count = len(notes), len(groups)
        # One that was rearranged again meanwhile still holds somebody's work.
        if arranged and previews_of(run.engagement).filter(id=arranged.id, version=arranged.version).exists():
            delete_preview(arranged)
        if actor is None:
            manifestation.state = Manifestation.State.PREVIEW
            manifestation.save()
            return
        record_derived(manifestation, actor)
        notify(
            person=run.job.responsible,
            engagement=run.engagement,
            kind=Notification.Kind.READY,
            message=f"Snapshot {manifestation.address} is ready.",
            url=snapshot_url(manifestation),
        )


def await_manifestation(manifestation: Manifestation) -> None:
    """For a job that needs a snapshot. It runs the snapshot's job itself unless another worker has it."""
    deadline = time.monotonic() + LONGEST_WAIT
    manifestation.refresh_from_db()
    while not manifestation.is_organised:
        job = manifestation.job
        if job is None or job.state == Job.State.FAILED or time.monotonic() > deadline:
            raise JobFailed(
                f"Snapshot {manifestation} could not be derived. Retry it in Manifestation, then retry this."
            )
        if job.state == Job.State.QUEUED:
            run_job(job.id)
        elif job.state == Job.State.RUNNING:
            time.sleep(0.2)
        manifestation.refresh_from_db()


def _arrange(
    manifestation: Manifestation, notes: list[Note], earlier: Manifestation | None, run: JobRun
) -> list[Group]:
    minutes = _minutes_by_subject(manifestation, notes, earlier)
    if earlier and minutes and earlier.grouping != Grouping.SUBJECT:
        earlier = None
    kept = without_echoes(arrangement_of(earlier, notes), ended_notes(earlier)) if earlier else []
    placed = {note.id for group in kept for note in group.notes}
    new = [note for note in notes if note.id not in placed]
    if earlier and (earlier.arranged or len(new) <= len(placed)):
        manifestation.arranged, manifestation.method = earlier.arranged, earlier.method
        of_meetings = [note for note in new if note.source_id in minutes]
        new = place_new(kept, [note for note in new if note.source_id not in minutes], _embed)
        if of_meetings:
            own = [group for group in kept if any(note.source_id in minutes for note in group.notes)]
            new += join_subjects(
                own, of_meetings, _embed, promote=not earlier.arranged and earlier.method != Method.MODEL
            )
            kept = [group for group in kept if group.notes]
    else:
        # Nobody shaped the old groups, and Memory has more than doubled since: they are not worth keeping.
        kept, new = [], notes
    embedder = local.embedder()
    fresh = organise(
        [note for note in new if note.source_id not in minutes], _embed, embedder.embed if embedder else None
    )
    fresh = append_groups(fresh, by_subject([note for note in new if note.source_id in minutes], _embed))
    if fresh and has_model():
        result = regroup(fresh, partial(_propose, run.job.responsible), tuple(group.label for group in kept))
        fresh, manifestation.notice = result.groups, result.notice
        manifestation.method = Method.MODEL if result.used_model else manifestation.method
    return append_groups(kept, fresh)


def _may_hold_minutes(manifestation: Manifestation) -> bool:
    """Whether it is worth waiting for the notes to be read."""
    filed = Assertion.objects.filter(engagement=manifestation.engagement_id, source__isnull=False)
    return filed.values("source", "heading").distinct()[:FEWEST_MEETINGS].count() == FEWEST_MEETINGS


def _minutes_by_subject(manifestation: Manifestation, notes: list[Note], earlier: Manifestation | None) -> set[UUID]:
    """The sources to group by subject. A person's choice holds, and so does their arrangement of the meetings."""
    minutes, before = minutes_among(notes), earlier or manifestation.previous
    usual = Grouping.SOURCE if earlier and earlier.arranged else Grouping.SUBJECT
    manifestation.grouping = (manifestation.grouping or (before and before.grouping) or usual) if minutes else ""
    return minutes if manifestation.grouping == Grouping.SUBJECT else set()


def _embed(notes: list[Note]) -> Vectors | None:
    """From the vectors that search has stored, a batch at a time."""
    if (embedder := local.embedder()) is None:
        return None
    versions = AssertionVersion.objects.select_related("text", "status", "assertion")
    batches = []
    for start in range(0, len(notes), VECTORS_IN_A_READ):
        ids = [note.version_id for note in notes[start : start + VECTORS_IN_A_READ]]
        found = versions.in_bulk(ids)
        batches.append(note_vectors([found[each] for each in ids], embedder=embedder))
    return np.concatenate(batches)


def _propose(person: Person, notes: list[Note], labels: list[str]) -> Proposal:
    lines = [as_data("label_in_use", label) for label in labels]
    for note in notes:
        heading = " > ".join(note.heading)
        lines.append(as_data("note", note.text[:EXCERPT], number=note.number, source=note.source_name, heading=heading))
    try:
        proposal = ask_model(
            person=person, purpose="organise", system=SYSTEM, prompt="\n".join(lines), schema=Proposal, max_tokens=8192
        ).value
    except ModelFailure as failure:
        raise Unusable(failure.message) from failure
    if not is_trusted():  # Nothing can check a group's rationale.
        for group in proposal.groups:
            group.rationale = ""
    return proposal


def _store(manifestation: Manifestation, groups: list[Group], run: JobRun) -> bool:
    """In short transactions, so that other writers are not held up. False if the preview was thrown away meanwhile."""
    owner = {"engagement_id": manifestation.engagement_id, "manifestation_id": manifestation.id}
    still_there = Manifestation.objects.filter(id=manifestation.id)
    rows = [
        ManifestationGroup(
            **owner,
            key=group.key or uuid4(),
            place=place,
            label=group.label,
            parents=list(group.parents),
            rationale=group.rationale,
            named_by_person=group.named_by_person,
            note_count=len(group.notes),
        )
        for place, group in enumerate(groups)
    ]
    pins = [(row.id, at, note) for row, group in zip(rows, groups, strict=True) for at, note in enumerate(group.notes)]
    for start in range(0, len(pins), ROWS_IN_A_WRITE):
        batch = [
            Placement(**owner, group_id=group_id, place=place, assertion_id=note.id, version_id=note.version_id)
            for group_id, place, note in pins[start : start + ROWS_IN_A_WRITE]
        ]
        with run.storing():
            if not still_there.exists():
                return False
            if start == 0:
                manifestation.placements.all().delete()
                manifestation.groups.all().delete()
                ManifestationGroup.objects.bulk_create(rows)
            Placement.objects.bulk_create(batch)
        run.progress(start + len(batch), len(pins))
    return True
