"""Holding a note and saving it, in a small project and in a large one."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable

from benchmarks.corpus import synthetic_note
from benchmarks.measure import print_table, side_by_side
from benchmarks.projects import project_of
from rooms.memory.actions import add_note
from rooms.memory.decisions import commit_note
from rooms.memory.models import AssertionVersion, How

Write = Callable[[int], object]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 100_000])
    parser.add_argument("--repeats", type=int, default=50)


def run(args: Namespace) -> None:
    writes = {str(size): _writes(size) for size in args.sizes}
    rows = []
    for step, name in enumerate(("Hold", "Save")):
        timings = side_by_side({size: pair[step] for size, pair in writes.items()}, range(args.repeats))
        smallest = timings[str(min(args.sizes))].median
        rows += [
            [name, int(size), each.median, each.p95, f"{each.median / smallest:.2f}"] for size, each in timings.items()
        ]
    print_table(("Write", "Notes", "Median ms", "p95 ms", "× smallest"), rows)


def _writes(size: int) -> tuple[Write, Write]:
    engagement, actor = project_of(size, embed=False, purpose="Writes")
    held: list[AssertionVersion] = []

    def hold(turn: int) -> None:
        content = synthetic_note(size + turn).content
        held.append(add_note(engagement=engagement, actor=actor, content=content, how=How.API))

    def save(turn: int) -> None:
        commit_note(engagement=engagement, actor=actor, assertion_id=held[turn].assertion_id, version=1)

    return hold, save
