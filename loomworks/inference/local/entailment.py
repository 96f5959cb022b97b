"""Whether one text follows from another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from loomworks.inference.local.runtime import Network, window_starts

HYPOTHESIS_TOKENS, HYPOTHESIS_OVERLAP = 128, 16
WINDOW_TOKENS = 384
WINDOW_OVERLAP = 64


@dataclass(frozen=True)
class Entailment:
    """Probabilities that add up to 1. Unrelated texts often score as a contradiction: settle the subject first."""

    entailment: float
    neutral: float
    contradiction: float


class Entailer:
    def __init__(self, name: str, network: Network) -> None:
        self.name = name
        self._network = network

    def probabilities(self, pairs: Sequence[tuple[str, str]]) -> list[Entailment]:
        """For each (premise, hypothesis). A long hypothesis follows only as far as its weakest part does."""
        return [self._pair(premise, hypothesis) for premise, hypothesis in pairs]

    def _pair(self, premise: str, hypothesis: str) -> Entailment:
        given, claimed = self._network.token_ids(premise), self._network.token_ids(hypothesis)
        starts = window_starts(len(claimed), size=HYPOTHESIS_TOKENS, overlap=HYPOTHESIS_OVERLAP)
        parts = [self._part(given, claimed[start : start + HYPOTHESIS_TOKENS]) for start in starts]
        return min(parts, key=lambda part: part.entailment)

    def _part(self, given: list[int], claimed: list[int]) -> Entailment:
        size = self._network.room_beside(claimed, within=WINDOW_TOKENS)
        starts = window_starts(len(given), size=size, overlap=WINDOW_OVERLAP)
        windows = [self._window(given[start : start + size], claimed) for start in starts]
        # One window's support is enough. Without any, the most neutral speaks, as most windows are on other things.
        best = max(windows, key=lambda window: window.entailment)
        return best if best.entailment > 0.5 else max(windows, key=lambda window: window.neutral)

    def _window(self, given: list[int], claimed: list[int]) -> Entailment:
        logits = self._network.head(self._network.states(given, claimed)[0])
        odds = np.exp(logits - logits.max())
        return Entailment(**dict(zip(self._network.labels, (odds / odds.sum()).tolist(), strict=True)))
