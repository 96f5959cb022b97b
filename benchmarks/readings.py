"""What reading notes adds to the CPU time from upload to indexed, and how it grows with the project."""

import argparse
import time
from collections import Counter
from datetime import date, timedelta

from django.core.files.uploadedfile import SimpleUploadedFile

from benchmarks.corpus import synthetic_action, synthetic_note
from benchmarks.measure import print_table
from benchmarks.projects import new_project, the_embedder
from loomworks.jobs.models import Job
from loomworks.jobs.runner import run_job
from rooms.memory.decisions import commit_notes
from rooms.memory.readings.jobs import KIND
from rooms.memory.readings.selectors import entries
from rooms.memory.selectors import held_versions
from rooms.memory.uploads.actions import upload_files

MOST_ADDED = 0.5
MOST_GROWTH = 1.5  # For each note, in ten times as many.
NOTES_PER_FILE = 50
INDEXING = ("read_upload", "embed_notes")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--notes", type=int, nargs=2, default=[1_000, 10_000], metavar=("FEW", "MANY"))
    parser.add_argument("--index-both", action="store_true", help="embed the larger project too, which is slow")


def run(args: argparse.Namespace) -> None:
    the_embedder()
    few, many = args.notes
    _measure(NOTES_PER_FILE, index=True)  # Loads the model, and fits the classifier.
    small, large = _measure(few, index=True), _measure(many, index=args.index_both)
    print_table(
        ["Notes", "Entries", "Upload to indexed, CPU s", "Reading, CPU s"],
        [[few, *small], [many, large[0], large[1] if args.index_both else "", large[2]]],
    )
    added, growth = small[2] / small[1], large[2] / small[2] * few / many
    print(f"\nReading adds {added:.0%}, and each note costs {growth:.2f} times as much in the larger project.")
    if added > MOST_ADDED or growth > MOST_GROWTH:
        raise SystemExit(f"The aim is at most {MOST_ADDED:.0%}, and {MOST_GROWTH} times.")


def _measure(notes: int, *, index: bool) -> tuple[int, float, float]:
    engagement, actor = new_project(f"Readings, {notes} notes")
    spent: dict[str, float] = Counter()  # type: ignore[assignment]
    queued = Job.objects.filter(engagement=engagement, state=Job.State.QUEUED).order_by("created_at")

    def work(*kinds: str) -> None:
        while job := queued.filter(kind__in=kinds).first():
            started = time.process_time()
            run_job(job.id)
            spent[job.kind] += time.process_time() - started

    start = time.process_time()
    for first in range(0, notes, 20 * NOTES_PER_FILE):
        files = [_minutes(at) for at in range(first, min(first + 20 * NOTES_PER_FILE, notes), NOTES_PER_FILE)]
        upload_files(engagement=engagement, actor=actor, files=files)
        work("read_upload", KIND)
        held = [(version.assertion_id, version.number) for version in held_versions(engagement)]
        for at in range(0, len(held), 500):
            commit_notes(engagement=engagement, actor=actor, items=held[at : at + 500])
        work(KIND, *(INDEXING if index else ()))
    return entries(engagement).count(), time.process_time() - start - spent[KIND], spent[KIND]


def _minutes(first: int) -> SimpleUploadedFile:
    """A weekly meeting. One note in ten is under "Actions"."""
    day, actions = date(2012, 1, 2) + timedelta(weeks=first // NOTES_PER_FILE), NOTES_PER_FILE // 10
    prose = [synthetic_note(first + n).content for n in range(NOTES_PER_FILE - actions)]
    listed = [f"- {synthetic_action(first + n)}" for n in range(actions)]
    text = "\n\n".join([f"# Minutes, {day}", *prose, "## Actions", *listed])
    return SimpleUploadedFile(f"{day}.md", text.encode())
