"""Read a page as lines of text, each with its place, its type and its marks."""

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from rooms.memory.uploads.readers import wording
from rooms.memory.uploads.readers.blocks import Source
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.pdf.overlays import Box, Overlays, overlays_of

# PDFium puts this in place of a hyphen at the end of a line, and leaves the line break out.
LINE_END_HYPHEN = "\x02"
LINE = re.compile(r"[^\r\n\x02]+\x02?")
WORD = re.compile(r"\S+")
DIGIT = re.compile(r"\d")
FIGURE = re.compile(r"[-−(]?[$£€¥][-−]?\d(?:[\d,.]*\d)?\)?|\d{1,4}([-/.])\d\d?\1\d{2,4}")
BOLD = re.compile(rb"bold|black|heavy|demi|CMBX|SFBX|-Medi", re.IGNORECASE)
MONOSPACED = re.compile(rb"mono(?!type)|courier|consol|menlo|NimbusMon|CMTT|SFTT", re.IGNORECASE)


class Word(NamedTuple):
    text: str
    left: float
    right: float
    start: int = -1  # Among the page's characters. An answer in a form is not among them.
    runs: tuple[Run, ...] = ()  # Only if it has marks.


class Segment(NamedTuple):
    """Words with no wide gap between them: a line of prose, or a line of one table cell."""

    text: str
    left: float
    right: float
    bold: bool = False


class Face(NamedTuple):
    size: float
    bold: bool
    monospaced: bool


@dataclass(slots=True)
class Line:
    page: int
    baseline: float  # From the foot of the page.
    face: Face
    words: list[Word]
    angle: int = 0
    ends_in_space: bool = False
    drawn_bullet: bool = False
    stands_alone: bool = False
    segments: tuple[Segment, ...] = ()
    text: str = ""

    @property
    def first_word_width(self) -> float:
        return self.words[0].right - self.words[0].left

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right

    @property
    def plain(self) -> str:
        return " ".join(word.text for word in self.words)


def page_lines(page: Any, number: int, source: Source) -> list[Line]:
    text_page = page.get_textpage()
    try:
        handle = text_page.raw
        text = _characters(text_page)
        spans = ([word.span() for word in WORD.finditer(text, *line.span())] for line in LINE.finditer(text))
        lines = [_line(handle, text, words, number) for words in spans if words]
        source.plain += [(f"page {number}", line.plain) for line in lines]
        # A stamp up the margin or across the page belongs to no paragraph. The tally of words names it.
        angles: Counter[int] = Counter()
        for line in lines:
            angles[line.angle] += len(line.words)
        lines = _rejoined([line for line in lines if angles[line.angle] == max(angles.values())])
        overlays = overlays_of(page)
        for line in lines:
            _mark(handle, line, overlays)
        for entry in overlays.entries:
            _enter(entry, lines, number)
        for line, cuts in zip(lines, _cuts(lines), strict=True):
            _divide(handle, line, cuts, source)
    finally:
        text_page.close()
    return lines


def _characters(text_page: Any) -> str:
    """One for each box. The text as a whole is far quicker to fetch, but can leave some out."""
    count = text_page.count_chars()
    whole: str = text_page.get_text_range()
    if len(whole) == count and "\x00" not in whole:
        return whole.replace("\ufffe", LINE_END_HYPHEN)
    codes = (pdfium.FPDFText_GetUnicode(text_page.raw, index) for index in range(count))
    return "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)


def written(words: list[Word], source: Source) -> str:
    if not any(word.runs for word in words):
        return " ".join(word.text for word in words)
    runs = list(words[0].runs or [Run(words[0].text)])
    for before, word in pairwise(words):
        last, own = runs[-1], word.runs or (Run(word.text),)
        touches = abs(word.left - before.right) < 1 and word.start >= 0  # As a raised mark does.
        is_inside = (last.struck, last.link) == (own[0].struck, own[0].link)
        runs += [
            Run("" if touches else " ", struck=is_inside and last.struck, link=last.link if is_inside else ""),
            *own,
        ]
    return source.written(runs)


def _line(handle: Any, text: str, words: list[tuple[int, int]], page: int) -> Line:
    # A line may open with a footnote's mark.
    samples = [
        words[0][1] - 1 if text[words[0][0]].isdecimal() else words[0][0],
        words[len(words) // 2][0],
        words[-1][0],
    ]
    faces = [_face(handle, index) for index in samples]
    size = sorted(face.size for face in faces)[1]
    face = Face(size, all(face.bold for face in faces), all(face.monospaced for face in faces))
    box = pdfium.FS_RECTF()
    placed = []
    for start, end in words:
        pdfium.FPDFText_GetLooseCharBox(handle, start, box)
        left = box.left
        pdfium.FPDFText_GetLooseCharBox(handle, end - 1, box)
        word = text[start:end]
        if not word.isascii():
            word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        placed.append(Word(word.replace(LINE_END_HYPHEN, "-"), left, box.right, start))
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_MATRIX()
    usual = next(index for index, each in zip(samples, faces, strict=True) if each.size == size)
    pdfium.FPDFText_GetCharOrigin(handle, usual, x, y)
    pdfium.FPDFText_GetMatrix(handle, usual, matrix)
    angle = round(math.degrees(math.atan2(matrix.b, matrix.a)) / 15)
    return Line(page, y.value, face, placed, angle, text[words[-1][1] : words[-1][1] + 1] == " ")


def _face(handle: Any, index: int) -> Face:
    matrix, name = pdfium.FS_MATRIX(), ctypes.create_string_buffer(128)
    pdfium.FPDFText_GetMatrix(handle, index, matrix)
    pdfium.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    size = pdfium.FPDFText_GetFontSize(handle, index) * math.hypot(matrix.c, matrix.d)
    return Face(max(round(size * 2) / 2, 1), bool(BOLD.search(name.value)), bool(MONOSPACED.search(name.value)))


def _rejoined(lines: list[Line]) -> list[Line]:
    """A bullet, a raised footnote mark or a change of font can break one printed line in two."""
    joined: list[Line] = []
    for line in lines:
        last = joined[-1] if joined else None
        size = max(line.face.size, last.face.size) if last else 0
        if not last or abs(last.baseline - line.baseline) > size * 0.55 or line.left < last.right - size / 2:
            joined.append(line)
            continue
        if len(line.plain) > len(last.plain):
            last.face, last.baseline = line.face, line.baseline
        last.words += line.words
        last.ends_in_space = line.ends_in_space
    return joined


def _mark(handle: Any, line: Line, overlays: Overlays) -> None:
    size, baseline = line.face.size, line.baseline
    line.drawn_bullet = any(
        0 < line.left - dot.right < 2 * size and 0 < dot.middle - baseline < 0.7 * size for dot in overlays.dots
    )
    if line.angle:
        return
    rules = [rule for rule in overlays.rules if 0.15 * size < rule.middle - baseline < 0.5 * size]
    links = [link for link in overlays.links if link.bottom < baseline + 0.3 * size < link.top]
    # An address that is printed, perhaps over two lines, need not be given again.
    links = [
        link for link in links if not any(len(word.text) > 12 and word.text[:-1] in link.text for word in line.words)
    ]
    left, right, bottom, top = edges = [ctypes.c_double() for _ in range(4)]
    for place, word in enumerate(line.words):
        is_under = (
            any(box.left < word.right and word.left < box.right for box in (*rules, *links))
            if rules or links
            else False
        )
        if not (is_under or DIGIT.search(word.text)):
            continue
        runs = []
        for index, character in enumerate(word.text):
            if not (is_under or character.isdecimal() or character in "-−+"):
                runs.append(Run(character))
                continue
            pdfium.FPDFText_GetCharBox(handle, word.start + index, *edges)
            middle, rise = (left.value + right.value) / 2, (bottom.value - baseline) / size
            is_small = top.value - bottom.value < 0.62 * size
            raised = is_small and rise > (0.2 if character.isdecimal() else 0.48)
            # Old-style figures hang below the line too, but in type of the full size.
            lowered = character.isdecimal() and rise < -0.07 and _face(handle, word.start + index).size < 0.85 * size
            is_above = rise > 0.2 and character.isalpha()  # As in º, whose own underline is no strike.
            struck = not is_above and any(rule.left < middle < rule.right for rule in rules)
            link = next((link.text for link in links if link.left < middle < link.right), "")
            runs.append(Run(character, False, struck, raised, lowered, link))
        if any(any(run[1:]) for run in runs):
            line.words[place] = word._replace(runs=tuple(runs))


def _enter(entry: Box, lines: list[Line], page: int) -> None:
    """Put an answer or a comment where it is seen: on a line of text, or else below the line above it."""
    word = Word(entry.text, entry.left, min(entry.right, entry.left + 5 * len(entry.text)))
    beside = [line for line in lines if entry.bottom - 2 < line.baseline < entry.top]
    if beside:
        line = min(beside, key=lambda line: (max(line.left - entry.right, entry.left - line.right, 0), -line.baseline))
        line.words.insert(sum(each.left < entry.left for each in line.words), word)
        line.stands_alone = not entry.text.startswith("[comment")
        return
    above = [index for index, line in enumerate(lines) if line.baseline > entry.middle]
    place = min(
        above, key=lambda index: (round(lines[index].baseline), abs(lines[index].left - entry.left)), default=-1
    )
    face = Face(min((line.face.size for line in lines), default=10), False, False)
    lines.insert(place + 1, Line(page, entry.middle, face, [word], stands_alone=True))


def _cuts(lines: list[Line]) -> list[set[int]]:
    """For each line, the words that start a new segment."""
    cuts = [_wide_gaps(line) | _closing_figures(line) for line in lines]
    # A tight table's gaps are hardly wider than spaces, but its columns start at one place in line after line.
    starts = [_column_starts(line) for line in lines]
    for count, least in ((2, 0.85), (3, 0.42)):  # The narrower the gap, the more lines must agree.
        for index in range(len(lines) - count + 1):
            group = range(index, index + count)
            for edge in set.intersection(*(set(starts[each]) for each in group)):
                words = [(lines[each].words, starts[each][edge]) for each in group]
                gaps = [row[at].left - row[at - 1].right for row, at in words]
                if (min if count == 2 else max)(gaps) > least * lines[index].face.size:
                    for each in group:
                        cuts[each].add(starts[each][edge])
    # The longest cell of a column leaves no gap at all, but the next starts where it does in the two lines above.
    for index in range(2, len(lines)):
        for edge, word in starts[index].items():
            if all(starts[each].get(edge) in cuts[each] for each in (index - 2, index - 1)):
                cuts[index].add(word)
    return cuts


def _closing_figures(line: Line) -> set[int]:
    """Prose does not end in several sums or dates with nothing between them, so each is a cell."""
    count = sum(1 for _ in takewhile(lambda word: FIGURE.fullmatch(word.text), reversed(line.words)))
    is_row = count > 1 and not (line.face.monospaced or line.stands_alone)
    return set(range(max(len(line.words) - count, 1), len(line.words))) if is_row else set()


def _column_starts(line: Line) -> dict[int, int]:
    if len(line.words) > 12 or line.face.monospaced or _is_marker(line.words[0]):
        return {}
    return {round(word.left * 4): index for index, word in enumerate(line.words) if index}


def _is_marker(word: Word) -> bool:
    return bool(wording.without_marker(f"{word.text} x") or re.fullmatch(r"\d{1,2}(?:\.\d{1,2})+\.?", word.text))


def _wide_gaps(line: Line) -> set[int]:
    gaps, size = [after.left - before.right for before, after in pairwise(line.words)], line.face.size
    # Justified lines stretch every space alike; a table leaves a few that are far wider than the rest.
    stretched = len(gaps) > 3 and max(gaps) < min(2.5 * size, 1.5 * min(gaps))
    if line.face.monospaced or stretched or line.stands_alone:
        return set()
    wide = {index for index, gap in enumerate(gaps, start=1) if gap > 0.85 * size}
    is_listed = 1 in wide and _is_marker(line.words[0]) and (len(wide) == 1 or not line.words[0].text[-1].isdigit())
    return wide - {1} if is_listed else wide


def _divide(handle: Any, line: Line, cuts: set[int], source: Source) -> None:
    runs = [line.words[start:end] for start, end in pairwise([0, *sorted(cuts), len(line.words)])]
    line.segments = tuple(
        Segment(
            written(run, source),
            run[0].left,
            run[-1].right,
            _face(handle, run[0].start).bold if cuts else line.face.bold,
        )
        for run in runs
    )
    line.text = " ".join(segment.text for segment in line.segments)
