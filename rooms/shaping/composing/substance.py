"""Whether a line of minutes tells news, says only that something came up, or is about the meeting itself.

Logistic regressions on `substance.txt`, over a line's embedding and its words.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

import numpy as np

from loomworks.inference import local
from loomworks.inference.local import Embedder, Vectors
from loomworks.language.detection import is_in_another_language
from loomworks.language.words import without_links
from rooms.memory.readings.reader.classifier import Regression, labelled_lines
from rooms.memory.readings.reader.days import OCCASION
from rooms.memory.readings.vocabulary import Kind
from rooms.shaping.composing.parts import Line

EXAMPLES = Path(__file__).with_name("substance.txt")
BUCKETS, WORDS_READ = 2_048, 50
MEANING_WEIGHT, WORDS_WEIGHT = 4, 2
NEWS, PROCEDURE, PROCEDURAL_DECISION = 0.3, 0.5, 0.8
MOST_WEIGHED = 400  # For one draft, so that its cost does not grow with the project.


class Chances(NamedTuple):
    news: float
    procedure: float


UNKNOWN, TOO_OLD = Chances(0.5, 0), Chances(0.2, 0)
_fitted: dict[str, tuple[Regression, Regression]] = {}


class Substance:
    """What a person typed is news. So is a line that the model cannot read, though less surely."""

    def __init__(self, lines: Iterable[Line]) -> None:
        """`lines` are in order. Of too many, the latest are weighed."""
        texts = list(dict.fromkeys(line.text for line in lines if _may_be_routine(line)))
        english = [text for text in texts[-MOST_WEIGHED:] if not is_in_another_language(text)]
        self.chances: dict[str, Chances] = {}
        if english and (embedder := local.embedder()):
            self.chances = dict.fromkeys(texts[:-MOST_WEIGHED], TOO_OLD)
            self.chances |= zip(english, _weighed(english, embedder), strict=True)

    def news(self, line: Line) -> float:
        return 1.0 if line.entry or not line.notes[0].source_id else self.chances.get(line.text, UNKNOWN).news

    def tells(self, line: Line) -> bool:
        return self.news(line) >= NEWS and not self.is_procedure(line)

    def is_procedure(self, line: Line) -> bool:
        least = PROCEDURAL_DECISION if line.entry else PROCEDURE
        return _may_be_routine(line) and self.chances.get(line.text, UNKNOWN).procedure >= least

    def business(self, lines: list[Line]) -> list[Line]:
        return [line for line in lines if not self.is_procedure(line)]


def _may_be_routine(line: Line) -> bool:
    if entry := line.entry:
        is_about_meeting = entry.kind == Kind.DECISION and not entry.vouched_for and OCCASION.search(line.text)
        return bool(is_about_meeting and line.notes[0].source_id)
    return bool(line.notes[0].source_id and line.when)


def _weighed(texts: Sequence[str], embedder: Embedder) -> list[Chances]:
    if embedder.name not in _fitted:
        known, labels = zip(*labelled_lines(EXAMPLES), strict=True)
        rows = _features(known, embedder)
        told = [at for at, label in enumerate(labels) if label != "business"]
        _fitted[embedder.name] = (
            Regression.fitted(rows[told], [labels[at] == "news" for at in told]),
            Regression.fitted(rows, [label == "procedure" for label in labels]),
        )
    rows = _features(texts, embedder)
    news, procedure = (each.chances(rows).tolist() for each in _fitted[embedder.name])
    return list(map(Chances, news, procedure))


def _features(texts: Sequence[str], embedder: Embedder) -> Vectors:
    openings = [" ".join(without_links(text, "").split()[:WORDS_READ]) for text in texts]
    words = np.zeros((len(texts), BUCKETS), dtype=np.float32)
    for row, text in enumerate(openings):
        buckets = list({crc32(word.encode()) % BUCKETS for word in re.findall(r"\w+", text.lower())})
        words[row, buckets] = WORDS_WEIGHT / np.sqrt(len(buckets) + 3)
    return np.hstack([MEANING_WEIGHT * embedder.embed(openings), words, np.ones((len(texts), 1), dtype=np.float32)])
