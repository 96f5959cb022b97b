"""Reading text: whether time stays in step with length, on prose and on hostile text."""

import argparse
from collections.abc import Callable
from datetime import date
from functools import partial

from benchmarks.corpus import synthetic_notes
from benchmarks.measure import print_table, side_by_side
from loomworks.language.amounts import find_amounts
from loomworks.language.dates import find_dates
from loomworks.language.identifiers import find_identifiers
from loomworks.language.negation import find_negations
from loomworks.language.obligation import force_of
from loomworks.language.periods import find_periods
from loomworks.language.sentences import sentences
from loomworks.language.words import terms, without_links

READERS: dict[str, Callable[[str], object]] = {
    "terms": terms,
    "links": without_links,
    "sentences": sentences,
    "dates": find_dates,
    "periods": partial(find_periods, today=date(2026, 1, 1)),
    "amounts": find_amounts,
    "identifiers": find_identifiers,
    "negation": find_negations,
    "obligation": force_of,
}
HOSTILE = (" ", "\n", "1", "1,", "1 ", "A", ". ", "no ", "May ", "PEP 111, ", "(https://a", "one hundred ", "- a\n")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--length", type=int, default=20_000, help="characters in the longer text")


def run(args: argparse.Namespace) -> None:
    prose = " ".join(note.content for note in synthetic_notes(50))
    rows = []
    for name, read in READERS.items():
        slowest = max((_timed(read, piece, args.length) for piece in HOSTILE), key=lambda timed: timed[0])
        rows.append((name, *_timed(read, prose, args.length), *slowest))
    print_table(("Reader", "Prose, ms", "Against a quarter", "Slowest hostile text, ms", "Against a quarter"), rows)


def _timed(read: Callable[[str], object], piece: str, length: int) -> tuple[float, float]:
    """Milliseconds, and their ratio to a text a quarter as long: 4 is linear, and 16 quadratic."""
    text = (piece * (length // len(piece) + 1))[:length]
    calls: dict[str, Callable[[str], object]] = {
        "whole": lambda given: read(f"x{given}y"),
        "quarter": lambda given: read(f"x{given[: length // 4]}y"),
    }
    timings = side_by_side(calls, [text] * 3)
    return timings["whole"].median, timings["whole"].median / timings["quarter"].median
