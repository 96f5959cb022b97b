"""Matching a newer version with the earlier one, when every passage is edited and their order is shuffled."""

import argparse
import random
import time

from benchmarks.measure import print_table
from rooms.memory.uploads.matching.caution import internal_passages
from rooms.memory.uploads.matching.pairs import pair_passages
from rooms.memory.uploads.readers.blocks import Passage
from rooms.memory.uploads.readers.formats import read_file

MOST_GROWTH = 2  # Each passage may cost twice as much, in ten times as many.
WORDS_PER_PARAGRAPH = 14


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--passages", type=int, nargs=2, default=[1_000, 10_000], metavar=("FEW", "MANY"))


def run(args: argparse.Namespace) -> None:
    few, many = args.passages
    results = {(kind, count): _measure(kind, count) for kind in ("rows", "prose") for count in (few, many)}
    print_table(["Kind", "Passages", "Right", "Wrong", "CPU ms"], [[*key, *row] for key, row in results.items()])
    growth = max(results[kind, many][2] / results[kind, few][2] for kind in ("rows", "prose")) * few / many
    print(f"\nAt most {growth:.1f} times the CPU for each passage.")
    if growth > MOST_GROWTH or any(wrong for _, wrong, _ in results.values()):
        raise SystemExit(f"The aim is at most {MOST_GROWTH} times, with no passage given another's note.")


def _measure(kind: str, count: int) -> tuple[int, int, float]:
    order = random.Random(1).sample(range(count), count)
    old, new = _file(kind, list(range(count)), edition=0), _file(kind, order, edition=3)
    internal = set(range(0, count, 10))
    start = time.process_time()
    pairs = pair_passages(old, new)
    internal_passages(old, new, pairs, internal, expected=internal)
    right = sum(order[index] == pair.old for index, pair in pairs.items())
    return right, len(pairs) - right, (time.process_time() - start) * 1_000


def _file(kind: str, order: list[int], *, edition: int) -> list[Passage]:
    if kind == "rows":
        rows = (f"Area {n % 5},Firm {n},{100 + n + edition}" for n in order)
        return read_file(name="prices.csv", data="\n".join(["Region,Customer,Price", *rows]).encode()).passages
    words = [f"word{n}" for n in range(len(order))]
    texts = (" ".join(random.Random(n).choices(words, k=WORDS_PER_PARAGRAPH)) for n in order)
    return read_file(name="a.md", data="\n\n".join(f"The {text} is {edition}." for text in texts).encode()).passages
