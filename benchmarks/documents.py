"""Derive, draft and render with no key, at two sizes.

Each size runs in a process of its own, as a worker would, on notes that search has already embedded. Notes under
headings keep their sections; loose notes have to be clustered. Minutes have days and actions, and so fill an agenda
and a timeline. The render is the handbook, in all four formats.
"""

import argparse
import json
import resource
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import date, timedelta
from itertools import islice
from uuid import UUID

from benchmarks.corpus import synthetic_action, synthetic_notes
from benchmarks.measure import peak_memory_mb, print_table, run_again
from benchmarks.projects import USERNAME, fill_project, new_project, the_embedder
from loomworks.accounts.actors import ActorRef, Channel, as_person
from loomworks.accounts.models import Person
from loomworks.engagements.models import Engagement
from loomworks.jobs.models import Job
from loomworks.jobs.runner import run_job
from rooms.manifestation.actions import request_manifestation
from rooms.memory.actions import BATCH_LIMIT, NewNote, add_notes
from rooms.memory.decisions import commit_notes
from rooms.memory.models import How
from rooms.rendering.confirmation import confirm_and_render
from rooms.shaping.actions import request_shape
from rooms.shaping.composing.builtin import BUILT_IN
from rooms.shaping.models import Shape

KINDS = ("headed", "loose", "minutes")
NOTES_PER_MEETING, ACTIONS_PER_MEETING = 50, 5
FIRST_MEETING = date(2000, 1, 3)
DATED = ("agenda", "timeline")
STEPS = (
    "derive",
    "draft the handbook",
    "read the notes and draft five more types",
    "draft the agenda and the timeline",
    "render the handbook",
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sizes", type=int, nargs=2, default=[1_000, 10_000], metavar=("SMALL", "LARGE"))
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    parser.add_argument("--project", type=UUID, help=argparse.SUPPRESS)


def run(args: argparse.Namespace) -> None:
    if args.project:
        print(json.dumps(_measure(Engagement.objects.get(id=args.project))))
        return
    rows: list[list[object]] = []
    for kind in args.kinds:
        small, large = (run_again("documents", "--project", _project(kind, size).id) for size in args.sizes)
        rows += [[kind, name, small[name], large[name], large[name] / small[name]] for name in small]
    print_table(["Notes", "Measure", *(f"{size:,} notes" for size in args.sizes), "Ratio"], rows)


def _project(kind: str, size: int) -> Engagement:
    engagement, actor = new_project(f"Documents, {size} {kind} notes")
    if kind == "loose":
        _save(engagement, actor, (NewNote(note.content) for note in synthetic_notes(size)))
    for first in range(0, size, NOTES_PER_MEETING) if kind == "minutes" else ():
        day = FIRST_MEETING + timedelta(weeks=first // NOTES_PER_MEETING)
        _save(engagement, actor, _minutes(first, min(NOTES_PER_MEETING, size - first)), source=f"Minutes {day}")
    fill_project(engagement, actor, up_to=size)
    return engagement


def _minutes(first: int, count: int) -> Iterator[NewNote]:
    for at, note in enumerate(synthetic_notes(count, start=first)):
        is_an_action = at >= NOTES_PER_MEETING - ACTIONS_PER_MEETING
        yield (
            NewNote(synthetic_action(first + at), heading=["Actions"])
            if is_an_action
            else NewNote(note.content, heading=note.heading)
        )


def _save(engagement: Engagement, actor: ActorRef, notes: Iterable[NewNote], source: str | None = None) -> None:
    notes = iter(notes)
    while batch := list(islice(notes, BATCH_LIMIT)):
        held = add_notes(engagement=engagement, actor=actor, notes=batch, how=How.API, source=source)
        commit_notes(engagement=engagement, actor=actor, items=[(each.assertion_id, each.number) for each in held])


def _measure(engagement: Engagement) -> dict[str, float]:
    actor = as_person(Person.objects.get(username=USERNAME), Channel.COMMAND)
    the_embedder()

    def seconds(kind: str, ask: Callable[[], object]) -> float:
        start = time.perf_counter()
        ask()
        jobs = Job.objects.filter(engagement=engagement, kind=kind)
        for job in jobs.filter(state=Job.State.QUEUED):
            run_job(job.id)
        elapsed = time.perf_counter() - start
        if unfinished := jobs.exclude(state=Job.State.DONE).first():
            raise SystemExit(f"{unfinished.label} did not finish. {unfinished.error}")
        return elapsed

    shapes: list[Shape] = []

    def draft(*keys: str) -> None:
        shapes.extend(request_shape(engagement=engagement, actor=actor, shape_type=key) for key in keys)

    def confirm() -> None:
        confirm_and_render(engagement=engagement, actor=actor, shape_id=shapes[0].id, version=1, rationale="")

    times = [
        seconds("derive_manifestation", lambda: request_manifestation(engagement=engagement, actor=actor)),
        seconds("produce_shape", lambda: draft("handbook")),
        seconds("produce_shape", lambda: draft(*(key for key in BUILT_IN if key not in ("handbook", *DATED)))),
        seconds("produce_shape", lambda: draft(*DATED)),
        seconds("produce_render", confirm),
    ]
    if engagement.name.endswith("minutes notes") and not all(each.blocks.filter(kind="row") for each in shapes[-2:]):
        raise SystemExit("The agenda or the timeline is empty, so its time means nothing.")
    # The PDF is typeset by a child process. Linux counts its peak in kilobytes, from the worker's size.
    typesetter = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
    measured = {f"{step} (s)": elapsed for step, elapsed in zip(STEPS, times, strict=True)}
    return measured | {"worker's peak (MB)": peak_memory_mb(), "typesetter's peak, at most (MB)": typesetter}
