"""Group lines into headings, paragraphs, list items and code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from loomworks.language.amounts import find_amounts
from loomworks.language.units import MONEY
from rooms.memory.uploads.readers import wording
from rooms.memory.uploads.readers.blocks import Block
from rooms.memory.uploads.readers.notes.headers import kind_of
from rooms.memory.uploads.readers.pdf.grids import table_at
from rooms.memory.uploads.readers.pdf.hyphens import Joiner
from rooms.memory.uploads.readers.pdf.lines import Face, Line

NUMBERED = re.compile(r"\d+(?:\.\d+)+")


def body_face(lines: list[Line]) -> Face:
    characters: Counter[Face] = Counter()
    for line in lines:
        characters[line.face] += len(line.text)
    return characters.most_common(1)[0][0]


class Prose:
    def __init__(self, lines: list[Line], body: Face) -> None:
        self.lines = lines
        self.body = body
        self.joiner = Joiner([line.text for line in self.lines])
        self.pages: dict[int, list[Line]] = defaultdict(list)
        for line in self.lines:
            self.pages[line.page].append(line)
        self.widest = max((line.right for line in self.lines), default=0)
        # Line spacing, as a multiple of the type size, measured where a sentence runs on.
        steps = Counter(
            round((before.baseline - line.baseline) / line.face.size, 1)
            for before, line in pairwise(self.lines)
            if before.page == line.page and before.baseline > line.baseline and line.text[0].islower()
        )
        self.leading = steps.most_common(1)[0][0] if steps else 1.3

    def blocks(self) -> Iterator[Block]:
        index = 0
        while index < len(self.lines):
            rows, end = table_at(self.lines, index, self.joiner)
            if rows:
                yield Block("table", rows=rows, locator=rows[0].locator)
            else:
                end = index + 1
                while end < len(self.lines) and self._continues(self.lines[index], end):
                    end += 1
                yield self._block(self.lines[index:end])
            index = end

    def _is_code(self, line: Line) -> bool:
        return line.face.monospaced and not self.body.monospaced

    def _is_prominent(self, line: Line) -> bool:
        bolder = line.face.bold and not self.body.bold and line.face.size >= self.body.size - 0.5
        return bolder or line.face.size > self.body.size * 1.08

    def _is_full(self, before: Line, line: Line) -> bool:
        """Whether the next line's first word would have failed to fit."""
        column = [
            other.right for other in self.pages[before.page] if other.left < before.right and other.right > before.left
        ]
        margin = max(column) if len(column) > 5 else self.widest
        return before.right + line.first_word_width + before.face.size >= margin - 0.06 * (margin - before.left)

    def _continues(self, first: Line, index: int) -> bool:
        before, line = self.lines[index - 1], self.lines[index]
        size, drop = line.face.size, before.baseline - line.baseline
        turned = before.page != line.page or drop < 0  # A new page or a new column.
        if self._is_code(first) and self._is_code(line):
            return turned or drop < 3 * size
        if (
            line.stands_alone
            or before.stands_alone
            or line.drawn_bullet
            or (not turned and drop > (self.leading + 0.2) * size)
        ):
            return False
        if len(line.segments) > 1 and table_at(self.lines, index, self.joiner)[0]:
            return False
        full = self._is_full(before, line)
        unfinished = not wording.ends_sentence(before.text) and not before.text.endswith(":")
        if marked := wording.without_marker(line.text):
            in_list = wording.without_marker(first.text) and line.left < first.left + size / 2
            return bool(full and unfinished and not in_list and (marked.number or line.text[0] == "–") and not turned)
        runs_on = line.text[0].islower() or (full and not turned and not self._is_prominent(line))
        if wording.FIELD.match(line.text) and wording.FIELD.match(first.text) and not full:
            return False
        if unfinished and runs_on and abs(before.face.size - size) <= 2.5:
            mid_sentence = line.text[0].islower() and (full or turned)
            return mid_sentence or not self._is_prominent(before) or self._is_prominent(line)
        if abs(before.face.size - size) > 0.5 or self._is_prominent(before) != self._is_prominent(line):
            return full and unfinished and not turned and abs(before.face.size - size) <= 0.5
        if turned:
            return full and unfinished
        is_item = first.drawn_bullet or wording.without_marker(first.text)
        indented = line.left > before.left + 0.8 * size and not (is_item and before is first)
        outdented = is_item and before is not first and line.left < before.left - size / 2
        return full and (unfinished or not (indented or outdented))

    def _block(self, lines: list[Line]) -> Block:
        first, last = lines[0], lines[-1]
        locator = f"page {first.page}" if first.page == last.page else f"pages {first.page}–{last.page}"
        if all(map(self._is_code, lines)):
            left = min(line.left for line in lines)
            code = (" " * round((line.left - left) / (0.6 * line.face.size)) + line.text for line in lines)
            return Block("code", "\n".join(code), locator=locator)
        text = self.joiner.join([line.text + " " * (line.ends_in_space and line.text.endswith(" -")) for line in lines])
        marked = wording.without_marker(text)
        is_prominent = all(map(self._is_prominent, lines)) and len(lines) <= 3
        if is_prominent and not (first.drawn_bullet or (marked and not marked.number)):
            # Larger type ranks higher. Within one size, 2.1 ranks above 2.1.3.
            depth = number[0].count(".") if (number := NUMBERED.match(text)) else 0
            rank = max(1, 2_000 - round(first.face.size * 20)) + depth
            scale = first.face.size / self.body.size
            is_sum = kind_of(text) == "figure" or any(each.unit.dimension == MONEY for each in find_amounts(text))
            is_title = not is_sum and (scale > 1.25 or (scale > 1.08 and not text.endswith((".", ":", ","))))
            if is_title or not (marked and wording.ends_sentence(text)):
                return Block("heading" if is_title else "paragraph", text, level=rank, bold=True, locator=locator)
        if marked or first.drawn_bullet:
            text, printed = marked or (text, "")
            return Block("item", text, level=self._indent(first), number=printed, locator=locator)
        return Block("paragraph", text, locator=locator)

    def _indent(self, line: Line) -> int:
        """In steps coarse enough that 9. and 10., set flush right, are level, and measured within the column."""
        edge = min(other.left for other in self.pages[line.page] if other.right > line.left)
        marker = 0 if line.drawn_bullet else line.first_word_width
        return round((line.left + marker - (edge if edge > 200 else 0)) / 3)
