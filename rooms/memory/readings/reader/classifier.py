"""Whether a sentence is what its wording suggests: for each kind, a logistic regression on `examples.txt`.

It sees the sentence's embedding and the words around the cue, and is fitted when first needed, in well under a second
once the examples are embedded.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np

from loomworks.inference.local import Embedder, Vectors
from rooms.memory.readings.reader.wording import Cue, cues_in
from rooms.memory.readings.vocabulary import Kind

EXAMPLES = Path(__file__).with_name("examples.txt")
PARTIES = Path(__file__).with_name("parties.txt")
BUCKETS = 1_024
WORDS_BEFORE, WORDS_AFTER = 12, 12
MEANING_WEIGHT = 2.5
NAME_WEIGHT, SURELY_A_THING = 4, 0.65
SURELY_AN_ARRANGEMENT = 0.65
PENALTY = 0.3
# Nobody misses a passing worry or query, and a register full of them is not read.
LEAST = {Kind.DECISION: 0.45, Kind.ACTION: 0.42, Kind.RISK: 0.65, Kind.QUESTION: 0.65}
Cued = tuple[str, Cue]


@dataclass(frozen=True)
class Regression:
    weights: Vectors

    @classmethod
    def fitted(cls, rows: Vectors, truths: Sequence[bool]) -> "Regression":
        """By Newton's method, over the examples, which are fewer than the features."""
        kernel, wanted = (rows @ rows.T).astype(float), np.array(truths, dtype=float)
        shares = np.zeros(len(rows))
        for _ in range(12):
            chance = _logistic(kernel @ shares)
            slope = (chance * (1 - chance))[:, None] * kernel + PENALTY * np.eye(len(rows))
            shares += np.linalg.solve(slope, wanted - chance - PENALTY * shares)
        return cls((rows.T @ shares).astype(np.float32))

    def chances(self, rows: Vectors) -> Vectors:
        return _logistic(rows @ self.weights)


_fitted: dict[tuple[str, str], Regression] = {}


def judge(cued: Sequence[Cued], embedder: Embedder) -> list[bool]:
    verdicts: dict[Cued, bool] = {}
    for kind in Kind:
        if asked := list(dict.fromkeys(each for each in cued if each[1].kind == kind)):
            if (embedder.name, kind) not in _fitted:
                known, truths = zip(*examples(kind), strict=True)
                _fitted[embedder.name, kind] = Regression.fitted(features(known, embedder), truths)
            chances = _fitted[embedder.name, kind].chances(features(asked, embedder))
            verdicts |= {each: bool(chance >= LEAST[kind]) for each, chance in zip(asked, chances, strict=True)}
    unowned = [each for each, passes in verdicts.items() if passes and _may_be_an_arrangement(each[1])]
    verdicts |= dict.fromkeys(_arrangements_among(unowned, embedder), False)
    return [verdicts[each] for each in cued]


def _may_be_an_arrangement(cue: Cue) -> bool:
    """Nobody is named, or only a name that may be a system's."""
    return cue.kind == Kind.ACTION and not cue.name.startswith(("several", "office"))


def _arrangements_among(cued: Sequence[Cued], embedder: Embedder) -> list[Cued]:
    """Those that say how things will be, such as "A copy will be kept", and ask nothing of anybody."""
    if not cued:
        return []
    if (embedder.name, "arrangement") not in _fitted:
        known = [
            ((line, cue), label == "arrangement")
            for line, label in labelled_lines(EXAMPLES)
            if label in (Kind.ACTION, "errand", "arrangement")
            for cue in [each for each in cues_in(line) if each.kind == Kind.ACTION][:1]
        ]
        rows = features([each for each, _ in known], embedder)
        _fitted[embedder.name, "arrangement"] = Regression.fitted(rows, [truth for _, truth in known])
    chances = _fitted[embedder.name, "arrangement"].chances(features(cued, embedder))
    return [each for each, chance in zip(cued, chances, strict=True) if chance >= SURELY_AN_ARRANGEMENT]


def things_among(names: Sequence[str], embedder: Embedder) -> set[str]:
    """A capital makes "Goal" and "Car Park" look as much like an owner as "Grace" and "Ann Field"."""
    if not names:
        return set()
    if (embedder.name, "thing") not in _fitted:
        known = [(name, label) for line, label in labelled_lines(PARTIES) for name in line.split(" | ")]
        rows = NAME_WEIGHT * embedder.embed([name for name, _ in known])
        _fitted[embedder.name, "thing"] = Regression.fitted(rows, [label == "thing" for _, label in known])
    chances = _fitted[embedder.name, "thing"].chances(NAME_WEIGHT * embedder.embed(names))
    return {name for name, chance in zip(names, chances, strict=True) if chance >= SURELY_A_THING}


def labelled_lines(file: Path) -> Iterator[tuple[str, str]]:
    """Each line, with the `[label]` above it."""
    label = ""
    for line in file.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            label = line.strip("[]")
        elif line and not line.startswith("#"):
            yield line, label


def examples(kind: str) -> Iterator[tuple[Cued, bool]]:
    for line, label in labelled_lines(EXAMPLES):
        if label in (kind, "none"):
            cue = next((cue for cue in cues_in(line) if cue.kind == kind and (label == kind or not cue.sure)), None)
            yield from [((line, cue), label == kind)] if cue else []


def features(cued: Sequence[Cued], embedder: Embedder) -> Vectors:
    around, clauses = np.zeros((len(cued), BUCKETS), dtype=np.float32), []
    for row, (sentence, cue) in enumerate(cued):
        before, after = sentence[: cue.at].split()[-WORDS_BEFORE:], sentence[cue.at :].split()[:WORDS_AFTER]
        clauses.append(" ".join(before + after))
        for feature in _around(cue, " ".join(before), " ".join(after)):
            around[row, crc32(feature.encode()) % BUCKETS] = 0.7
    return np.hstack([MEANING_WEIGHT * embedder.embed(clauses), around])


def _around(cue: Cue, before: str, after: str) -> Iterator[str]:
    left, right = ["^", *re.findall(r"\w+", before.lower())], [*re.findall(r"\w+", after.lower()), "$", "$"]
    yield from ("bias", f"cue {cue.name}", f"likely {cue.likely}", *(f"part {part}" for part in cue.name.split()))
    yield from (f"left {left[-1]}", f"verb {cue.verb or right[0]}")
    if cue.kind != Kind.ACTION:
        yield f"right {right[1]}"
    if re.search(r"\b[A-Z]{2,}\b", before):
        yield "after initials"


def _logistic(scores: Vectors) -> Vectors:
    return np.asarray(1 / (1 + np.exp(-np.clip(scores, -30, 30))))
