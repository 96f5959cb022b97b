"""A small classifier: kernel ridge regression over wording and sentence vectors.

The fit has a closed form, and so has each example's score when it is left out of the fit. Confidence is calibrated on
those left-out scores, so that it estimates how often a message that the model has never seen is labelled rightly.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from companion.classifier.features import features_of

Floats = NDArray[np.float32]

RIDGE = 0.3
MEANING_WEIGHT = 2.5
MEANING_SHARPNESS = 1.25


@dataclass(frozen=True)
class IntentModel:
    labels: list[str]
    rows: dict[str, int]  # a feature's row in `rarity` and `wording_weights`
    rarity: Floats
    wording_weights: Floats
    vectors: Floats  # the examples' sentence vectors; no columns when fitted on wording alone
    vector_weights: Floats
    sharpness: float

    def probabilities(self, message: str, vector: Floats | None) -> dict[str, float]:
        features = features_of(message)
        rows = [self.rows[name] for name in features if name in self.rows]
        known = np.array([weight for name, weight in features.items() if name in self.rows]) * self.rarity[rows]
        unknown = [weight * self.rarity.max() for name, weight in features.items() if name not in self.rows]
        scores = known @ self.wording_weights[rows] / math.hypot(*known, *unknown)
        if vector is not None:
            scores = scores + _likeness(self.vectors @ vector) @ self.vector_weights
        return dict(zip(self.labels, _softmax(scores * self.sharpness).tolist(), strict=True))


def fit(examples: Sequence[tuple[str, str]], vectors: Floats | None) -> IntentModel:
    """Fit on (label, message) pairs, with each message's unit vector if there is an embedding model."""
    labels = sorted({label for label, _ in examples})
    truth = np.array([labels.index(label) for label, _ in examples])
    columns, rarity = _weighted_columns([features_of(message) for _, message in examples])

    kernel = np.zeros((len(examples), len(examples)), np.float32)
    for holders, values in columns.values():
        kernel[np.ix_(holders, holders)] += np.outer(values, values)
    if vectors is not None:
        kernel += _likeness(vectors @ vectors.T)
    kernel[np.diag_indices_from(kernel)] += RIDGE

    inverse = np.linalg.inv(kernel)
    targets = np.eye(len(labels), dtype=np.float32)[truth]
    weights = (inverse @ targets).astype(np.float32)
    left_out = targets - weights / np.diag(inverse)[:, None]
    return IntentModel(
        labels=labels,
        rows={name: row for row, name in enumerate(columns)},
        rarity=rarity,
        wording_weights=np.array([values @ weights[holders] for holders, values in columns.values()]),
        vectors=np.zeros((len(examples), 0), np.float32) if vectors is None else vectors,
        vector_weights=weights,
        sharpness=_calibrate(left_out, truth),
    )


def _weighted_columns(
    examples: list[dict[str, float]],
) -> tuple[dict[str, tuple[list[int], Floats]], Floats]:
    """For each feature, the examples that have it and its value in each: rarer counts for more; rows have length 1."""
    holders = defaultdict(list)
    for number, features in enumerate(examples):
        for name in features:
            holders[name].append(number)
    rarity = {name: math.sqrt(math.log(1 + len(examples) / len(numbers))) for name, numbers in holders.items()}
    lengths = [math.hypot(*(weight * rarity[name] for name, weight in features.items())) for features in examples]
    columns = {
        name: (numbers, np.array([examples[n][name] * rarity[name] / lengths[n] for n in numbers], np.float32))
        for name, numbers in holders.items()
    }
    return columns, np.array(list(rarity.values()), np.float32)


def _likeness(cosines: Floats) -> Floats:
    return (MEANING_WEIGHT * np.exp(MEANING_SHARPNESS * (cosines - 1))).astype(np.float32)


def _softmax(scores: Floats) -> Floats:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return (raised / raised.sum(axis=-1, keepdims=True)).astype(np.float32)


def _calibrate(scores: Floats, truth: NDArray[np.int_]) -> float:
    """The scale of the scores that gives the right labels the highest likelihood."""

    def surprise(sharpness: float) -> float:
        return -float(np.log(_softmax(scores * sharpness)[np.arange(len(truth)), truth] + 1e-9).mean())

    return min((step / 2 for step in range(4, 60)), key=surprise)
