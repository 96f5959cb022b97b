"""Hold a file's passages as notes, a batch to a transaction. Each batch records itself, so a retry resumes."""

import time
from collections import Counter
from dataclasses import dataclass

from loomworks.errors import Conflict, Invalid
from loomworks.jobs.run import JobRun
from rooms.memory.actions import NewNote, add_notes, revise_note
from rooms.memory.models import Assertion, AssertionVersion, How, State
from rooms.memory.search.actions import retire_indexes
from rooms.memory.selectors import history, version_in
from rooms.memory.uploads.matching import edited_passages, same_passages
from rooms.memory.uploads.models import Change, Upload, UploadPassage
from rooms.memory.uploads.readers.blocks import Passage

BATCH_WEIGHT = 100  # On SQLite, every other transaction waits for a batch.
REVISION_WEIGHT = 10  # A revision takes queries of its own; new notes are written in bulk.
PAUSE_SECONDS = 0.05  # On SQLite, a write outside a transaction polls, and needs a gap in which to find the lock free.
LIVE = (State.HELD, State.COMMITTED)


class Overtaken(Exception):
    """A newer version of the file has begun to be held."""


@dataclass
class Step:
    place: int
    change: Change
    passage: Passage
    version: AssertionVersion | None


def hold_passages(run: JobRun, upload: Upload, passages: list[Passage]) -> None:
    while not _held_all(run, upload, passages):
        pass  # An earlier version stored more while we compared, so compare again.


def store_rows(upload: Upload, rows: list[UploadPassage]) -> None:
    UploadPassage.objects.bulk_create(rows)
    upload.counts = dict(Counter(upload.counts) + Counter(str(row.change) for row in rows))
    upload.save(update_fields=["counts"])


def _held_all(run: JobRun, upload: Upload, passages: list[Passage]) -> bool:
    others = _stored_by_others(upload)
    steps = _plan(upload, passages)
    done = 0
    while done < len(steps):
        batch = _next_batch(steps, done)
        with run.storing():
            if _stored_by_others(upload) != others:
                return False
            _store(run, upload, batch)
        done += len(batch)
        run.progress(done, len(steps))
        if done < len(steps):
            time.sleep(PAUSE_SECONDS)
    return True


def _stored_by_others(upload: Upload) -> dict[int, dict[str, int]]:
    others = Upload.objects.filter(source=upload.source_id).exclude(id=upload.id).values_list("number", "counts")
    stored = {number: counts for number, counts in others if counts}
    if max(stored, default=0) > upload.number:
        raise Overtaken
    return stored


def _next_batch(steps: list[Step], start: int) -> list[Step]:
    weight, end = 0, start
    while end < len(steps) and weight < BATCH_WEIGHT:
        weight += REVISION_WEIGHT if steps[end].change == Change.CHANGED else 1
        end += 1
    return steps[start:end]


def _plan(upload: Upload, passages: list[Passage]) -> list[Step]:
    """What remains to be stored, given how the file last read."""
    rows = UploadPassage.objects.filter(upload__source=upload.source_id).exclude(change=Change.FACT)
    rows = rows.select_related("version__text", "version__assertion", "version__status")
    latest = {row.version.assertion_id: row for row in rows.order_by("upload__number", "place").iterator()}
    stored = {row.place for row in latest.values() if row.upload_id == upload.id and row.change != Change.REMOVED}
    earlier = [
        row
        for row in latest.values()
        if row.upload_id != upload.id and (row.change != Change.REMOVED or row.version.state in LIVE)
    ]
    places = [place for place in range(1, len(passages) + 1) if place not in stored]
    old, new = [_as_passage(row.version) for row in earlier], [passages[place - 1] for place in places]
    same = same_passages(old, new)
    edited = edited_passages(old, new, same)
    steps = []
    for index, (place, passage) in enumerate(zip(places, new, strict=True)):
        change = Change.UNCHANGED if index in same else Change.CHANGED if index in edited else Change.NEW
        match = same.get(index, edited.get(index))
        steps.append(Step(place, change, passage, None if match is None else earlier[match].version))
    kept = {*same.values(), *edited.values()}
    gone = [
        (row, old[index]) for index, row in enumerate(earlier) if index not in kept and row.change != Change.REMOVED
    ]
    return steps + [Step(row.place, Change.REMOVED, passage, row.version) for row, passage in gone]


def _as_passage(version: AssertionVersion) -> Passage:
    note = version.assertion
    return Passage(version.content, note.heading, note.locator, version.layout, version.normative_force)


def _store(run: JobRun, upload: Upload, batch: list[Step]) -> None:
    moved = []
    for step in batch:
        if step.version and step.change == Change.CHANGED:
            step.version = _revised(run, step.version.assertion, step.passage)
            step.change = Change.CHANGED if step.version else Change.NEW
        if step.version and step.change != Change.REMOVED:
            note = step.version.assertion
            if (note.place, note.locator) != (step.place, step.passage.locator):
                note.place, note.locator = step.place, step.passage.locator
                moved.append(note)
    Assertion.objects.bulk_update(moved, ["place", "locator"])
    if moved:
        retire_indexes(run.engagement)
    if fresh := [step for step in batch if step.change == Change.NEW]:
        notes = [_as_note(step) for step in fresh]
        held = add_notes(
            engagement=run.engagement, actor=run.actor, notes=notes, how=How.UPLOADED, source=upload.source
        )
        for step, added in zip(fresh, held, strict=True):
            step.version = added
    store_rows(
        upload,
        [
            UploadPassage(
                engagement=run.engagement, upload=upload, place=step.place, change=step.change, version=version
            )
            for step in batch
            if (version := step.version)
        ],
    )


def _as_note(step: Step) -> NewNote:
    passage = step.passage
    return NewNote(passage.text, passage.normative_force, passage.heading, passage.locator, passage.layout, step.place)


def _revised(run: JobRun, note: Assertion, passage: Passage) -> AssertionVersion | None:
    """None if the note has ended, or if a person's own edit of it is waiting."""
    versions = history(note)
    latest = version_in(versions, State.HELD) or version_in(versions, State.COMMITTED)
    if latest is None or latest.content == passage.text:
        return latest
    try:
        return revise_note(
            engagement=run.engagement,
            actor=run.actor,
            assertion=note,
            version=latest.number,
            content=passage.text,
            how=How.UPLOADED,
            normative_force=passage.normative_force,
            layout=passage.layout,
        )
    except (Conflict, Invalid):
        return None
