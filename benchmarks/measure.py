"""Timing, memory and tables."""

import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

Input = TypeVar("Input")
WARM_UP = 3


@dataclass(frozen=True)
class Timing:
    """In milliseconds."""

    median: float
    p95: float


def side_by_side(calls: Mapping[str, Callable[[Input], object]], inputs: Sequence[Input]) -> dict[str, Timing]:
    """The calls take turns on each input, so that a busy spell falls on all alike. The first few warm them up."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for turn, given in enumerate(inputs):
        names = list(calls)
        for name in names[turn % len(names) :] + names[: turn % len(names)]:
            start = time.perf_counter()
            calls[name](given)
            times[name].append((time.perf_counter() - start) * 1000)
    kept = {name: sorted(each[WARM_UP:] or each) for name, each in times.items()}
    return {name: Timing(statistics.median(each), each[int(len(each) * 0.95)]) for name, each in kept.items()}


def peak_memory_mb() -> float:
    """This process's peak resident size. On Linux `ru_maxrss` starts from the parent's, so it is the second choice."""
    status = Path("/proc/self/status")
    if status.exists():
        return next(int(line.split()[1]) for line in status.read_text().splitlines() if line.startswith("VmHWM")) / 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 1024)


def run_again(name: str, *arguments: object) -> Any:
    """Run a benchmark in a new process on the same data, and give the JSON on its last line."""
    command = [sys.executable, "-m", "benchmarks", name, "--data", os.environ["LOOMWORKS_DATA"], *map(str, arguments)]
    command += ["--database", os.environ["DATABASE_URL"]] if "DATABASE_URL" in os.environ else []
    env = os.environ | {"BENCHMARK_CHILD": "1"}
    done = subprocess.run(command, env=env, cwd=Path(__file__).parent.parent, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def print_table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, ready for docs/performance.md."""
    for row in (columns, ["---"] * len(columns), *rows):
        print("|", " | ".join(map(_cell, row)), "|", flush=True)


def _cell(value: object) -> str:
    return f"{value:,.1f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else str(value)
