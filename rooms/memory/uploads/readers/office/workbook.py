"""Excel workbooks: every visible sheet, with each cell as the sheet shows it.

The parts are read directly, since openpyxl's streaming reader gives no merged or hidden cells, comments or links.
"""

import io
import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

import lxml.etree
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.cell import coordinate_to_tuple, range_boundaries
from openpyxl.utils.escape import unescape

from rooms.memory.uploads.readers import limits, marks
from rooms.memory.uploads.readers.blocks import Block, Source
from rooms.memory.uploads.readers.grids import Sheet, column_name
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.office.drawings import A, drawn_parts, drawn_runs
from rooms.memory.uploads.readers.office.number_formats import shown
from rooms.memory.uploads.readers.packages import RELATION, Element, Package, local

S = "{http://schemas.openxmlformats.org/spreadsheetml/2006/main}"
TRUE = {"1", "true"}
# These take their currency sign from the computer that shows them, so the file does not say which it is.
LOCAL_CURRENCY = {5, 6, 7, 8, 42, 44}
EAST_ASIAN_DATES = {*range(27, 32), 36, *range(50, 59)}


class Style(NamedTuple):
    code: str = "General"
    own: Run = Run()
    font: str = ""
    shade: str = ""


def read_workbook(source: Source) -> Iterator[Block]:
    return _Workbook(source).blocks()


def built_in_format(number: int) -> str:
    code = "yyyy-mm-dd" if number in EAST_ASIAN_DATES else BUILTIN_FORMATS.get(number, "General")
    return re.sub(r'"\$"|\$', "", code) if number in LOCAL_CURRENCY else str(code)


class _Workbook:
    def __init__(self, source: Source) -> None:
        self.source, self.package = source, Package(source.data)
        self.book = self.package.xml(self.package.main)
        self.strings = list(self.part("sharedStrings"))
        styles = self.part("styles")
        codes = {int(code.get("numFmtId")): code.get("formatCode", "") for code in styles.iterfind(f"{S}numFmts/*")}
        fonts = [_font(font) for font in styles.iterfind(f"{S}fonts/*")] or [(Run(), "")]
        self.styles = []
        for style in styles.iterfind(f"{S}cellXfs/*"):
            number, font, fill = (int(style.get(name, 0)) for name in ("numFmtId", "fontId", "fillId"))
            code = codes.get(number) or built_in_format(number)
            self.styles.append(Style(code, *fonts[min(font, len(fonts) - 1)], str(fill or "")))
        self.styles.append(Style())
        self.from_1904 = any(each.get("date1904") in TRUE for each in self.book.iter(f"{S}workbookPr"))
        # Programs that cannot calculate store a zero for each formula, and ask Excel to work them all out.
        self.never_calculated = any(each.get("fullCalcOnLoad") in TRUE for each in self.book.iter(f"{S}calcPr"))

    def part(self, kind: str) -> Element:
        return self.package.xml("".join(self.package.linked(self.package.main, kind)[:1]))

    def blocks(self) -> Iterator[Block]:
        entries, links = list(self.book.iter(f"{S}sheet")), self.package.links(self.package.main)
        total = 0
        for done, entry in enumerate(entries):
            self.source.report_progress(done, len(entries))
            if entry.get("state", "visible") != "visible":
                self.source.warn(f"The hidden sheet “{entry.get('name')}” was left out.")
                continue
            name = links[entry.get(f"{RELATION}id")].target
            sheet = Sheet(entry.get("name", ""), self.source, total)
            self.fill(sheet, name)
            self.add_comments(sheet, name)
            total += len(sheet.cells)
            yield sheet.table()
            for drawing in self.package.linked(name, "drawing"):
                shapes, targets = self.package.xml(drawing), self.package.links(drawing)
                yield from (self.source.paragraph(drawn_runs(each, targets)) for each in shapes.iter(f"{A}p"))
                yield from drawn_parts(shapes, targets, self.package, self.source)

    def fill(self, sheet: Sheet, name: str) -> None:
        tags = [f"{S}{tag}" for tag in ("row", "col", "mergeCell", "hyperlink")]
        markup = io.BytesIO(_without_empty_end(self.package.read(name)))
        links, number = self.package.links(name), -1
        for _, element in lxml.etree.iterparse(markup, tag=tags, resolve_entities=False):
            tag, is_hidden = local(element), element.get("hidden") in TRUE
            if tag == "row":
                number = int(element.get("r", number + 2)) - 1
                self.row(sheet, element, number)
                sheet.hidden_rows |= {number} if is_hidden else set()
                element.clear()
            elif tag == "col" and is_hidden:
                sheet.hidden_columns.update(
                    range(int(element.get("min")) - 1, min(int(element.get("max")), limits.COLUMNS))
                )
            elif tag != "col":
                left, top, right, bottom = ((edge or 1) - 1 for edge in range_boundaries(element.get("ref")))
                if tag == "mergeCell":
                    sheet.merged.append((top, left, bottom, right))
                elif link := links.get(element.get(f"{RELATION}id")):
                    sheet.link(top, left, link.target)

    def row(self, sheet: Sheet, row: Element, number: int) -> None:
        column = -1
        for cell in row:
            column = coordinate_to_tuple(cell.get("r"))[1] - 1 if cell.get("r") else column + 1
            if not len(cell):
                continue
            code, own, font, shade = self.styles[min(int(cell.get("s", 0)), len(self.styles) - 1)]
            kind, value, formula = cell.get("t", "n"), cell.findtext(f"{S}v"), cell.findtext(f"{S}f")
            if formula is not None and ((not value and kind != "str") or (self.never_calculated and value == "0")):
                sheet.uncalculated.append(f"{column_name(column)}{number + 1}")
                continue
            if address := re.match(r'HYPERLINK\("([^"]+)"\s*[,)]', formula or ""):
                own = own._replace(link=address[1])
            if kind == "inlineStr" or (kind == "s" and value):
                runs = _rich_text(self.strings[int(value)] if kind == "s" else cell.find(f"{S}is"), own, font)
            else:
                runs = [own.saying(self.value(kind, value, code))] if value else []
            sheet.put(number, column, self.source.written(runs), bold=marks.is_bold(runs), shade=shade)

    def value(self, kind: str, value: str, code: str) -> str:
        if kind == "n":
            return shown(float(value), code, from_1904=self.from_1904)
        if kind == "d":
            moment = datetime.fromisoformat(value if "-" in value else f"1899-12-30T{value}").replace(tzinfo=None)
            return shown((moment - datetime(1899, 12, 30)).total_seconds() / 86_400, code)  # noqa: DTZ001
        return ("TRUE" if value in TRUE else "FALSE") if kind == "b" else value

    def add_comments(self, sheet: Sheet, name: str) -> None:
        threads = [each for part in self.package.linked(name, "threadedComment") for each in self.package.xml(part)]
        threaded = {comment.get("ref") for comment in threads}
        notes = [
            each
            for part in self.package.linked(name, "comments")
            for each in self.package.xml(part).iter(f"{S}comment")
        ]
        for comment in threads + [note for note in notes if note.get("ref") not in threaded]:
            row, column = coordinate_to_tuple(comment.get("ref").partition(":")[0])
            words = "".join(text for each in comment.iterfind("{*}text") for text in each.itertext())
            sheet.put(row - 1, column - 1, marks.aside(words, "comment").text)


def _without_empty_end(markup: bytes) -> bytes:
    """Formatting whole columns can store a million empty rows."""
    end = markup.rfind(b"</sheetData>")
    last = max(markup.rfind(closing, 0, end) for closing in (b"</v>", b"</is>", b"</f>"))
    cut = markup.find(b"</row>", last, end) if last > 0 else -1
    return markup[: cut + len(b"</row>")] + markup[end:] if end > 0 and cut > 0 else markup


def _font(font: Element) -> tuple[Run, str]:
    stated = {local(child): child.get("val", "1") for child in font}
    shift = stated.get("vertAlign")
    own = Run("", stated.get("b") in TRUE, stated.get("strike") in TRUE, shift == "superscript", shift == "subscript")
    return own, stated.get("name") or stated.get("rFont", "")


def _rich_text(string: Element | None, own: Run, font: str) -> list[Run]:
    runs = []
    for part in [] if string is None else string:
        if local(part) in {"t", "r"}:
            text = part.text if local(part) == "t" else part.findtext(f"{S}t")
            style = part.find(f"{S}rPr")
            marked, name = (own, font) if style is None else _font(style)
            runs.append(marked._replace(text=marks.in_font(unescape(text or ""), name), link=own.link))
    return runs
