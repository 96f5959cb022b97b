"""Read a page as lines of text, each with its place and its type."""

import ctypes
import math
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from rooms.memory.uploads.readers import wording

# PDFium puts this in place of a hyphen at the end of a line, and leaves the line break out.
LINE_END_HYPHEN = "\x02"
LINE = re.compile(r"[^\r\n\x02]+\x02?")
WORD = re.compile(r"\S+")
BOLD = re.compile(rb"bold|black|heavy|demi|CMBX|SFBX|-Medi", re.IGNORECASE)
MONOSPACED = re.compile(rb"mono(?!type)|courier|consol|menlo|NimbusMon|CMTT|SFTT", re.IGNORECASE)


class Segment(NamedTuple):
    """Words with no wide gap between them: a line of prose, or a line of one table cell."""

    text: str
    left: float
    right: float


class Face(NamedTuple):
    size: float
    bold: bool
    monospaced: bool


@dataclass(slots=True)
class Line:
    page: int
    baseline: float  # From the foot of the page.
    segments: list[Segment]
    face: Face
    words: list[Segment]
    drawn_bullet: bool = False

    @property
    def text(self) -> str:
        return " ".join(segment.text for segment in self.segments)

    @property
    def first_word_width(self) -> float:
        return self.words[0].right - self.words[0].left

    @property
    def left(self) -> float:
        return self.segments[0].left

    @property
    def right(self) -> float:
        return self.segments[-1].right


def page_lines(page: Any, number: int) -> list[Line]:
    text_page = page.get_textpage()
    try:
        handle = text_page.raw
        # By character, because the text as a whole is not indexed in the same way as the boxes.
        codes = (pdfium.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
        text = "".join(chr(code) if 0 < code <= 0x10FFFF else "\ufffd" for code in codes)
        spans = ([word.span() for word in WORD.finditer(text, *line.span())] for line in LINE.finditer(text))
        lines = [_line(handle, text, words, number) for words in spans if words]
    finally:
        text_page.close()
    lines = _rejoined(lines)
    _mark_drawn_bullets(page, lines)
    return lines


def _line(handle: Any, text: str, words: list[tuple[int, int]], page: int) -> Line:
    samples = [words[0][0], words[len(words) // 2][0], words[-1][0]]
    faces = [_face(handle, index) for index in samples]
    size = sorted(face.size for face in faces)[1]
    face = Face(size, all(face.bold for face in faces), all(face.monospaced for face in faces))
    box = pdfium.FS_RECTF()
    placed = []
    for start, end in words:
        pdfium.FPDFText_GetLooseCharBox(handle, start, box)
        left = box.left
        pdfium.FPDFText_GetLooseCharBox(handle, end - 1, box)
        word = text[start:end].encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        placed.append(Segment(word.replace(LINE_END_HYPHEN, "-"), left, box.right))
    x, y = ctypes.c_double(), ctypes.c_double()
    pdfium.FPDFText_GetCharOrigin(handle, samples[1], x, y)
    return Line(page, y.value, _segments(placed, face), face, placed)


def _segments(words: list[Segment], face: Face) -> list[Segment]:
    gaps = [after.left - before.right for before, after in pairwise(words)]
    # Justified lines stretch every space alike; a table leaves a few that are far wider than the rest.
    stretched = len(gaps) > 3 and max(gaps) < min(2.5 * face.size, 1.5 * min(gaps))
    widest = math.inf if face.monospaced or stretched else 0.85 * face.size
    segments = [words[0]]
    for word, gap in zip(words[1:], gaps, strict=True):
        last = segments[-1]
        is_marker = len(segments) == 1 and " " not in last.text and wording.without_marker(f"{last.text} x")
        if gap > widest and not is_marker:
            segments.append(word)
        else:
            segments[-1] = Segment(f"{last.text} {word.text}", last.left, word.right)
    return segments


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
        if not last or abs(last.baseline - line.baseline) > size / 2 or line.left < last.right - size / 2:
            joined.append(line)
            continue
        if len(line.text) > len(last.text):
            last.face, last.baseline = line.face, line.baseline
        last.words += line.words
        last.segments = _segments([*last.segments, line.segments[0]], last.face) + line.segments[1:]
    return joined


def _mark_drawn_bullets(page: Any, lines: list[Line]) -> None:
    """Browsers print a bullet as a small shape, not as a character."""
    dots = []
    for index in range(min(pdfium.FPDFPage_CountObjects(page.raw), 20_000)):
        shape = pdfium.FPDFPage_GetObject(page.raw, index)
        if pdfium.FPDFPageObj_GetType(shape) == pdfium.FPDF_PAGEOBJ_PATH:
            left, bottom, right, top = bounds = [ctypes.c_float() for _ in range(4)]
            pdfium.FPDFPageObj_GetBounds(shape, *bounds)
            width, height = right.value - left.value, top.value - bottom.value
            if 2 <= width <= 7 and abs(width - height) < 1:
                dots.append((right.value, bottom.value + height / 2))
    for line in lines if len(dots) < 500 else []:
        size = line.face.size
        line.drawn_bullet = any(0 < line.left - x < 2 * size and 0 < y - line.baseline < 0.7 * size for x, y in dots)
