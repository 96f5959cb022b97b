"""Checking a text against a project, beside the bare model calls that it makes; and the flags on a drop of notes."""

import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch

from benchmarks.corpus import sample_notes, synthetic_notes
from benchmarks.measure import print_table
from benchmarks.projects import project_of
from loomworks.inference.local import ENTAILER, Embedder, Entailer, fetch, model_status
from rooms.memory.actions import NewNote, add_notes
from rooms.memory.checks.actions import check_text
from rooms.memory.checks.sentences import AT_ONCE, sentences_to_check
from rooms.memory.conflicts.flags import find_flags
from rooms.memory.conflicts.pairing import NewNotes
from rooms.memory.models import How

MODEL_CALLS = ((Embedder, "windows"), (Embedder, "embed"), (Entailer, "probabilities"))
OTHER_DIGITS = str.maketrans("1234", "5678")


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--notes", type=int, default=10_000)
    parser.add_argument("--texts", type=int, default=5)
    parser.add_argument("--drop", type=int, default=1_000, help="new notes to flag")


def run(args: Namespace) -> None:
    if not fetch(ENTAILER):
        raise SystemExit(model_status(ENTAILER).message)
    engagement, actor = project_of(args.notes)
    check = partial(check_text, engagement=engagement, actor=actor)
    first, *texts = _texts(args.texts + 1, among=args.notes)
    check(text=first)

    def flag_a_drop() -> None:
        new_notes = NewNotes(engagement)
        find_flags([new_notes.pair(version) for version in held], person=actor.responsible)

    rows = [[f"Check {AT_ONCE} sentences", *_measure(lambda: [check(text=text) for text in texts], per=len(texts))]]
    notes = [NewNote(note.content, heading=note.heading) for note in synthetic_notes(args.drop, start=args.notes)]
    held = add_notes(engagement=engagement, actor=actor, notes=notes, how=How.API, source=f"Drop {time.time()}")
    rows.append([f"Flag {args.drop:,} new notes", *_measure(flag_a_drop, per=1)])
    print_table(("Work", "CPU ms", "Model calls", "Those calls alone, CPU ms", "× bare"), rows)


def _texts(count: int, *, among: int) -> list[str]:
    """Every sentence is put in other words, so that the model is needed, and every second one gets other figures."""
    said = sentences_to_check(note.content for note in sample_notes(count * AT_ONCE, among=among))
    changed = [f"As agreed, {each.translate(OTHER_DIGITS) if at % 2 else each}" for at, each in enumerate(said)]
    return ["\n\n".join(changed[at * AT_ONCE :][:AT_ONCE]) for at in range(count)]


def _measure(work: Callable[[], object], *, per: int) -> list[object]:
    with _recording() as calls:
        whole = _milliseconds(work)
    bare = _milliseconds(lambda: [call() for call in calls])
    return [whole / per, len(calls) // per, bare / per, f"{whole / bare:.2f}"]


def _milliseconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return (time.process_time() - start) * 1000


@contextmanager
def _recording() -> Iterator[list[Callable[[], object]]]:
    calls: list[Callable[[], object]] = []

    def recorded(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **named: Any) -> Any:
            calls.append(partial(method, *arguments, **named))
            return calls[-1]()

        return call

    with ExitStack() as stack:
        for kind, name in MODEL_CALLS:
            stack.enter_context(patch.object(kind, name, recorded(getattr(kind, name))))
        yield calls
