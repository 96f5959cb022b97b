"""Open a PDF, and say plainly when it is encrypted, scanned, damaged or too long."""

import threading
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium

from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile, listed
from rooms.memory.uploads.readers.pdf.furniture import without_contents, without_furniture
from rooms.memory.uploads.readers.pdf.lines import Line, page_lines
from rooms.memory.uploads.readers.pdf.prose import Prose, body_face

PDFIUM_LOCK = threading.Lock()  # PDFium must never be entered by two threads at once.
SCANNED = "It is a scan: its pages are pictures with no text. Run it through text recognition (OCR) first."
SAME_INDENT = 3


def read_pdf(source: Source) -> Iterator[Block]:
    pages: list[list[Line]] = []
    heights, scanned = [], []
    with PDFIUM_LOCK, closing(_opened(source.data)) as document:
        if len(document) > limits.PAGES:
            raise UnreadableFile(f"It has {len(document):,} pages, and the limit is {limits.PAGES:,}.")
        document.init_forms()
        for index in range(len(document)):
            source.report_progress(index, len(document))
            with closing(document[index]) as page:
                pages.append(page_lines(page, index + 1, source))
                heights.append(page.get_bbox()[3])
                if sum(len(line.text) for line in pages[-1]) < 40 and _is_picture(page):
                    scanned.append(index + 1)
    lines = [line for page in pages for line in page]
    if len(scanned) == len(pages) or (scanned and not lines):
        raise UnreadableFile(SCANNED)
    if scanned:
        source.warn(f"These pages are scans or pictures, and their text was not read: {listed(scanned, 20)}.")
    if b"%%EOF" not in source.data[-4_096:]:
        source.warn("The file seems to be cut short, so its last pages may be missing.")
    if lines:
        _check_legible(lines, source)
        body = body_face(lines)
        kept = without_contents(without_furniture(pages, heights, body.size))
        known = set(map(id, kept))
        source.left_out += [line.plain for line in lines if id(line) not in known]
        yield from _levelled(Prose(kept, body).blocks())


def _opened(data: bytes) -> Any:
    try:
        return pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in {pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY}:
            raise UnreadableFile("The PDF is encrypted with a password. Save a copy without one.") from None
        raise UnreadableFile("The PDF is damaged or cut short. Save or download it again.") from None


def _is_picture(page: Any) -> bool:
    boxes = [image.get_bounds() for image in page.get_objects(filter=[pdfium.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 4)


def _check_legible(lines: list[Line], source: Source) -> None:
    text = "".join(line.text for line in lines[:2_000])
    unknown = sum(character == "\ufffd" or character < " " for character in text)
    if unknown > len(text) / 5:
        raise UnreadableFile("Its fonts do not say which letters they draw. Run it through text recognition (OCR).")
    if unknown:
        source.warn("Its fonts do not name some of their characters, so a few may be missing or shown as \ufffd.")


def _levelled(blocks: Iterator[Block]) -> Iterator[Block]:
    """Turn items' distances from the margin into depths, overlooking small differences."""
    indents: list[int] = []
    for block in blocks:
        if block.kind == "item":
            indents = [*(indent for indent in indents if indent <= block.level - SAME_INDENT), block.level]
            block.level = len(indents) - 1
        else:
            indents = []
        yield block
