"""A keyless answer against its bare model calls, and the pages while a crowd asks at once."""

import statistics
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.corpus import sample_notes, synthetic_notes
from benchmarks.drills.server import Client, Server, api_path, wait_for
from benchmarks.measure import WARM_UP, print_table
from benchmarks.projects import project_of
from loomworks.inference import local
from loomworks.inference.local import ENTAILER, READER, RERANKER, fetch, model_status
from rooms.memory.answers.actions import answer_question
from rooms.memory.answers.models import Answer
from rooms.memory.search.cache import forget_indexes

MODEL_CALLS = (
    (local.Embedder, "windows"),
    (local.Reranker, "scores"),
    (local.Reader, "answers"),
    (local.Entailer, "probabilities"),
)
CROWD_NOTES = 500


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--sizes", type=int, nargs="*", default=[1_000, 100_000])
    parser.add_argument("--questions", type=int, default=60)
    parser.add_argument("--crowd", type=int, default=32, help="people who ask at once, on a real server; 0 for none")


def run(args: Namespace) -> None:
    for role in (RERANKER, READER, ENTAILER):
        if not fetch(role):
            raise SystemExit(f"This benchmark needs the {role.title}. {model_status(role).message}")
    local.entailer()  # Few questions need it, so warming up might not load it.
    columns = ("Notes", "Median ms", "p95 ms", "In the models, ms", "× the models", "Right")
    print_table(columns, [_measure(size, args.questions) for size in args.sizes])
    if args.crowd:
        print()
        columns = ("Asking at once", "Answered", "Last answer, s", "A page alone, ms", "Meanwhile, ms", "Slowest, ms")
        print_table(columns, [_crowd(args.crowd)])


def _measure(size: int, questions: int) -> list[object]:
    engagement, actor = project_of(size)
    wholes, in_models, right = [], [], []
    for note in sample_notes(questions + WARM_UP, among=size):
        Answer.objects.filter(engagement=engagement).delete()  # Or a stored answer would be timed.
        with _time_in_models() as spent:
            start = time.perf_counter()
            answer = answer_question(engagement=engagement, actor=actor, question=note.question)
            wholes.append((time.perf_counter() - start) * 1000)
        in_models.append(sum(spent) * 1000)
        right.append(answer.answered and answer.sources[0].content == note.content)
    forget_indexes()
    wholes, in_models = wholes[WARM_UP:], in_models[WARM_UP:]
    p95, ratio = sorted(wholes)[int(len(wholes) * 0.95)], f"{sum(wholes) / sum(in_models):.2f}"
    return [size, statistics.median(wholes), p95, statistics.median(in_models), ratio, f"{statistics.mean(right):.0%}"]


@contextmanager
def _time_in_models() -> Iterator[list[float]]:
    spent: list[float] = []

    def timed(call: Callable[..., Any]) -> Callable[..., Any]:
        def wrapper(*arguments: Any, **more: Any) -> Any:
            start = time.perf_counter()
            result = call(*arguments, **more)
            spent.append(time.perf_counter() - start)
            return result

        return wrapper

    with ExitStack() as patches:
        for model, name in MODEL_CALLS:
            patches.enter_context(patch.object(model, name, timed(getattr(model, name))))
        yield spent


def _crowd(people: int) -> list[object]:
    with tempfile.TemporaryDirectory(prefix="loomworks-crowd-") as folder, Server(Path(folder)) as server:
        (client,) = server.people(1)
        project = client.project()
        notes = list(synthetic_notes(CROWD_NOTES))
        client.save(project, [note.content for note in notes])
        wait_for("index", lambda: client.call(api_path(project, "/search?q=index"))["pending"] == 0, 600)

        def ask(number: int) -> bool:
            return not client.call(api_path(project, "/answers"), {"question": notes[number].question})["unread"]

        with ThreadPoolExecutor(people) as pool:
            list(pool.map(ask, range(CROWD_NOTES - 4, CROWD_NOTES)))  # Each process loads its models.
            alone = [_page(client, project) for _ in range(20)]
            meanwhile: list[float] = []
            start = time.perf_counter()
            asking = [pool.submit(ask, number) for number in range(people)]
            while not meanwhile or not all(each.done() for each in asking):
                meanwhile.append(_page(client, project))
                time.sleep(0.1)
            seconds, answered = time.perf_counter() - start, sum(each.result() for each in asking)
    return [people, answered, seconds, statistics.median(alone), statistics.median(meanwhile), max(meanwhile)]


def _page(client: Client, project: str) -> float:
    start = time.perf_counter()
    client.call(api_path(project, "/assertions?state=committed"))
    return (time.perf_counter() - start) * 1000
