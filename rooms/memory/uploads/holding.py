"""Hold a file's passages as notes, a batch to a transaction. Each batch records itself, so a retry resumes."""

import time
from collections import Counter, defaultdict
from uuid import UUID

from loomworks.errors import Conflict, Invalid
from loomworks.jobs.run import JobRun
from rooms.memory.actions import NewNote, add_notes, revise_note, take_back
from rooms.memory.models import Assertion, AssertionVersion, How, State
from rooms.memory.search.actions import retire_indexes
from rooms.memory.selectors import all_versions, version_in
from rooms.memory.uploads.models import IN_THE_FILE, Change, Upload, UploadPassage
from rooms.memory.uploads.plan import LIVE, Step, plan_steps
from rooms.memory.uploads.readers.blocks import Passage

BATCH_WEIGHT = 100  # On SQLite, every other transaction waits for a batch.
REVISION_WEIGHT = 10  # A revision takes queries of its own; new notes are written in bulk.
PAUSE_SECONDS = 0.05  # On SQLite, a write outside a transaction polls, and needs a gap in which to find the lock free.


class Overtaken(Exception):
    """A newer version of the file has begun to be held."""


def hold_passages(run: JobRun, upload: Upload, passages: list[Passage]) -> None:
    while not _held_all(run, upload, passages):
        pass  # An earlier version stored more while we compared, so compare again.


def store_rows(upload: Upload, rows: list[UploadPassage]) -> None:
    UploadPassage.objects.bulk_create(rows)
    upload.counts = dict(Counter(upload.counts) + Counter(str(row.change) for row in rows))
    upload.save(update_fields=["counts"])


def _held_all(run: JobRun, upload: Upload, passages: list[Passage]) -> bool:
    others = _stored_by_others(upload)
    steps = plan_steps(upload, passages)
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


def _store(run: JobRun, upload: Upload, batch: list[Step]) -> None:
    _follow_changes(run, [step for step in batch if step.change in (Change.CHANGED, Change.REMOVED)])
    _follow_moves(run, [step for step in batch if step.change in IN_THE_FILE])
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


def _follow_changes(run: JobRun, steps: list[Step]) -> None:
    """Revise the notes whose passages changed, and take back whatever the file no longer says and nobody confirmed."""
    earlier = [step.version.assertion_id for step in steps if step.version]
    live: dict[UUID, list[AssertionVersion]] = defaultdict(list)
    for version in all_versions().filter(assertion__in=earlier, status__state__in=LIVE):
        live[version.assertion_id].append(version)
    facts = UploadPassage.objects.filter(change=Change.FACT, drawn_from__assertion__in=earlier).values("version")
    outdated = list(all_versions().filter(id__in=facts, status__state=State.HELD))
    for step in steps:
        if (was := step.version) is None:
            continue
        held, standing = (version_in(live[was.assertion_id], state) for state in LIVE)
        ours = held if held and held.is_a_readers else None
        if step.change == Change.REMOVED:
            outdated += [ours] if ours else []
            step.version = standing or was
            step.change = Change.LAPSED if ours and not standing else Change.REMOVED
        elif standing and _says(standing, step.passage) and held is ours:
            outdated += [ours] if ours else []
            step.version, step.change = standing, Change.UNCHANGED
        else:
            _revise(run, step, was, held or standing)
    take_back(engagement=run.engagement, actor=run.actor, versions=outdated)


def _says(version: AssertionVersion, passage: Passage) -> bool:
    return (version.content, version.heading) == (passage.text, passage.heading)


def _revise(run: JobRun, step: Step, was: AssertionVersion, latest: AssertionVersion | None) -> None:
    """If the note has ended, or a person's own edit of it is waiting, new words become a new note."""
    only_moved = was.content == step.passage.text and not step.wanted
    step.version = latest and _revised(run, latest, step.passage, keep_words=only_moved)
    if step.version is None and only_moved:
        step.version, step.change = was, Change.UNCHANGED
    elif step.version is None:
        step.change, step.internal = Change.NEW, step.internal or was.assertion.internal


def _revised(run: JobRun, latest: AssertionVersion, passage: Passage, *, keep_words: bool) -> AssertionVersion | None:
    """When only the heading changed, a person's correction of the words is kept."""
    if _says(latest, passage):
        return latest
    try:
        return revise_note(
            engagement=run.engagement,
            actor=run.actor,
            assertion=latest.assertion,
            version=latest.number,
            content=latest.content if keep_words else passage.text,
            how=How.UPLOADED,
            normative_force=latest.normative_force if keep_words else passage.normative_force,
            layout=latest.layout if keep_words else passage.layout,
            heading=passage.heading,
        )
    except (Conflict, Invalid):
        return None


def _follow_moves(run: JobRun, steps: list[Step]) -> None:
    moved = []
    for step in steps:
        if step.version:
            note = step.version.assertion
            if (note.place, note.locator) != (step.place, step.passage.locator):
                note.place, note.locator = step.place, step.passage.locator
                moved.append(note)
    if moved:
        Assertion.objects.bulk_update(moved, ["place", "locator"])
        retire_indexes(run.engagement)


def _as_note(step: Step) -> NewNote:
    passage = step.passage
    return NewNote(
        passage.text,
        passage.normative_force,
        passage.heading,
        passage.locator,
        passage.layout,
        step.place,
        internal=step.internal,
    )
