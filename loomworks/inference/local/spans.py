"""The words of a passage that answer a question, or the finding that none do."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from loomworks.inference.local.runtime import Network, window_starts

QUESTION_TOKENS = 64
ANSWER_TOKENS = 40
WINDOW_TOKENS = 384
WINDOW_OVERLAP = 96
# The tokenizer gives no offsets. It never joins these pieces, so each is encoded alone and lends its own.
_PIECE = re.compile(r"'(?:s|t|re|ve|m|ll|d)| ?[^\W_]+| ?(?:[^\w\s]|_)+|\s+(?!\S)|\s")


@dataclass(frozen=True)
class AnswerSpan:
    """`text` is `passage[start:end]`. The margin is in logits: above 0, the model prefers it to "no answer"."""

    text: str
    start: int
    end: int
    margin: float


NO_SPAN = AnswerSpan("", 0, 0, -100.0)


class Reader:
    def __init__(self, name: str, network: Network) -> None:
        self.name = name
        self._network = network

    def answers(self, question: str, passages: Sequence[str]) -> list[AnswerSpan]:
        """The best span of each passage, in whole words, however poor it is."""
        asked = self._network.token_ids(question.strip())[:QUESTION_TOKENS]
        return [max(self._spans(asked, passage), key=lambda span: span.margin, default=NO_SPAN) for passage in passages]

    def _spans(self, asked: list[int], passage: str) -> Iterator[AnswerSpan]:
        network = self._network
        tokens = [(id, piece) for piece in _PIECE.finditer(passage) for id in network.token_ids(piece[0])]
        size = network.room_beside(asked, within=WINDOW_TOKENS)
        for at in window_starts(len(tokens), size=size, overlap=WINDOW_OVERLAP):
            window = tokens[at : at + size]
            blank = np.array([piece[0].isspace() for _, piece in window], dtype=bool)
            if blank.all():
                continue
            logits = network.head(network.states(asked, [id for id, _ in window]))
            starts, ends = np.where(blank, -np.inf, logits[-1 - len(window) : -1].T)
            lengths = np.arange(len(window)) - np.arange(len(window))[:, None]
            scores = np.where((lengths >= 0) & (lengths < ANSWER_TOKENS), starts[:, None] + ends, -np.inf)
            first, last = divmod(int(scores.argmax()), len(window))
            opening = window[first][1]
            start, end = opening.end() - len(opening[0].lstrip()), window[last][1].end()
            yield AnswerSpan(passage[start:end], start, end, float(scores[first, last] - logits[0].sum()))
