"""What a page lays over or beside its text: rules through words, bullets, links, answers in a form, comments."""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from rooms.memory.uploads.readers import marks

MOST_SHAPES = 20_000
MOST_OF_A_KIND = 500  # More than this is a drawing.
BOXES = {pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON}
COMMENTS = {pdfium.FPDF_ANNOT_TEXT, pdfium.FPDF_ANNOT_HIGHLIGHT, pdfium.FPDF_ANNOT_STRIKEOUT, pdfium.FPDF_ANNOT_CARET}


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float
    text: str = ""

    @property
    def middle(self) -> float:
        return (self.bottom + self.top) / 2


@dataclass
class Overlays:
    dots: list[Box] = field(default_factory=list)  # Browsers print a bullet as a small shape, not as a character.
    rules: list[Box] = field(default_factory=list)
    links: list[Box] = field(default_factory=list)
    entries: list[Box] = field(default_factory=list)


def overlays_of(page: Any) -> Overlays:
    found = Overlays()
    bounds = [ctypes.c_float() for _ in range(4)]
    for index in range(min(pdfium.FPDFPage_CountObjects(page.raw), MOST_SHAPES)):
        shape = pdfium.FPDFPage_GetObject(page.raw, index)
        if pdfium.FPDFPageObj_GetType(shape) == pdfium.FPDF_PAGEOBJ_PATH:
            pdfium.FPDFPageObj_GetBounds(shape, *bounds)
            left, bottom, right, top = (bound.value for bound in bounds)
            if 2 <= right - left <= 7 and abs(right - left - top + bottom) < 1:
                found.dots.append(Box(left, bottom, right, top))
            elif top - bottom < 3 < right - left:
                found.rules.append(Box(left, bottom, right, top))
    found.dots, found.rules = (each if len(each) < MOST_OF_A_KIND else [] for each in (found.dots, found.rules))
    for index in range(min(pdfium.FPDFPage_GetAnnotCount(page.raw), MOST_OF_A_KIND)):
        annotation = pdfium.FPDFPage_GetAnnot(page.raw, index)
        if not pdfium.FPDFAnnot_GetFlags(annotation) & pdfium.FPDF_ANNOT_FLAG_HIDDEN:
            _add(annotation, page.pdf, found)
        pdfium.FPDFPage_CloseAnnot(annotation)
    return found


def _add(annotation: Any, document: Any, found: Overlays) -> None:
    kind, rectangle = pdfium.FPDFAnnot_GetSubtype(annotation), pdfium.FS_RECTF()
    pdfium.FPDFAnnot_GetRect(annotation, rectangle)
    box = Box(
        rectangle.left, min(rectangle.bottom, rectangle.top), rectangle.right, max(rectangle.bottom, rectangle.top)
    )
    if kind == pdfium.FPDF_ANNOT_LINK:
        action = pdfium.FPDFLink_GetAction(pdfium.FPDFAnnot_GetLink(annotation))
        address = ctypes.create_string_buffer(2_000)
        if action and pdfium.FPDFAction_GetURIPath(document.raw, action, address, len(address)):
            link = box._replace(text=address.value.decode(errors="replace"))
            if found.links and found.links[-1].text == link.text and 0 < found.links[-1].middle - link.middle < 20:
                found.links.pop()  # It runs over a line's end, and its address is given once.
            found.links.append(link)
    elif kind == pdfium.FPDF_ANNOT_WIDGET and document.formenv:
        form = document.formenv.raw
        if pdfium.FPDFAnnot_GetFormFieldType(form, annotation) in BOXES:
            answer = marks.TICKED if pdfium.FPDFAnnot_IsChecked(form, annotation) else marks.UNTICKED
        else:
            answer = _string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)
        found.entries += [box._replace(text=answer)] if answer else []
    elif words := _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents"):
        if kind == pdfium.FPDF_ANNOT_FREETEXT:
            found.entries.append(box._replace(text=words))
        elif kind in COMMENTS:
            found.entries.append(box._replace(left=box.right, text=marks.aside(words, "comment").text.strip()))
    if kind == pdfium.FPDF_ANNOT_STRIKEOUT:
        corners, struck = pdfium.FS_QUADPOINTSF(), []
        for index in range(pdfium.FPDFAnnot_CountAttachmentPoints(annotation)):
            pdfium.FPDFAnnot_GetAttachmentPoints(annotation, index, corners)
            struck.append(Box(corners.x1, corners.y3, corners.x2, corners.y1))
        found.rules += struck or [box]


def _string(read: Callable[..., int], *arguments: Any) -> str:
    size = read(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    read(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), size)
    return " ".join(buffer.raw.decode("utf-16-le", "replace").rstrip("\x00").split())
