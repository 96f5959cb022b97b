"""Window vectors in memory, scanned exactly."""

import numpy as np
from numpy.typing import NDArray

from loomworks.inference.local import Vectors
from rooms.memory.search.encoding import SCALE, quantise
from rooms.memory.search.postings import Slots

BLOCK_ROWS = 4096


class VectorTable:
    """Rows live in blocks, so that growing copies only the last, and a small project takes little memory."""

    def __init__(self, dimensions: int) -> None:
        self.dimensions = dimensions
        self.rows = 0
        self._blocks: list[Vectors] = []
        self._slots: Slots = np.empty(0, np.intp)

    def add(self, slots: Slots, rows: NDArray[np.int8]) -> None:
        """A slot is repeated for each of its windows."""
        self._slots = np.concatenate([self._slots, slots])
        while len(rows):
            block, at = divmod(self.rows, BLOCK_ROWS)
            if block == len(self._blocks):
                self._blocks.append(np.empty((0, self.dimensions), np.float32))
            part, rows = rows[: BLOCK_ROWS - at], rows[BLOCK_ROWS - at :]
            if at + len(part) > len(self._blocks[block]):
                grown = np.empty((min(at + at // 2 + len(part), BLOCK_ROWS), self.dimensions), np.float32)
                grown[:at] = self._blocks[block][:at]
                self._blocks[block] = grown
            self._blocks[block][at : at + len(part)] = part
            self.rows += len(part)

    def scan(self, vector: Vectors, *, slots: int) -> Vectors:
        """For each slot, the cosine with its nearest window; 0 if that is negative, or it has none."""
        query, dots = quantise(vector).astype(np.float32), np.empty(self.rows, np.float32)
        for start, block in zip(range(0, self.rows, BLOCK_ROWS), self._blocks, strict=True):
            np.matmul(block[: self.rows - start], query, out=dots[start : start + BLOCK_ROWS])
        best = np.zeros(slots, np.float32)
        np.maximum.at(best, self._slots, dots)
        return best / np.float32(SCALE**2)

    def take(self, rows: Slots) -> Vectors:
        taken = [self._blocks[row // BLOCK_ROWS][row % BLOCK_ROWS] for row in rows.tolist()]
        return np.array(taken, np.float32).reshape(-1, self.dimensions) / np.float32(SCALE)
