"""Word documents, as they read with tracked changes accepted. Page headers and footers are left out."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from rooms.memory.uploads.readers import limits, wording
from rooms.memory.uploads.readers.blocks import Block, Source, check_nesting, with_link
from rooms.memory.uploads.readers.tables import Row, table_blocks

Element = Any

FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
UNREAD = {FALLBACK, *map(qn, ["w:del", "w:moveFrom", "w:pPr", "w:rPr", "w:txbxContent", "w:instrText"])}
CHARACTERS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
TEXT = {qn("w:t"), qn("m:t")}
NOTE_MARKS = {qn("w:footnoteReference"): "footnotes", qn("w:endnoteReference"): "endnotes"}
BOLD_HEADING_RANK = 10


def read_word(source: Source) -> Iterator[Block]:
    document = docx.Document(io.BytesIO(source.data))
    if document.element.xpath(".//w:ins|.//w:del"):
        source.warn("It has tracked changes, and was read as if they were all accepted.")
    return _Walker(document).contents(document.element.body, depth=0)


def _value(element: Element | None, *path: str) -> str | None:
    found = None if element is None else element.find("/".join(map(qn, path)))
    return None if found is None else str(found.get(qn("w:val"), "1"))


def _is_on(element: Element, *path: str) -> bool:
    return _value(element, *path) not in {None, "0", "false"}


class _Walker:
    def __init__(self, document: Any) -> None:
        self.links = document.part.rels
        self.styles = {style.get(qn("w:styleId")): style for style in document.styles.element}
        parts = {
            link.reltype.rsplit("/", 1)[-1]: link.target_part for link in self.links.values() if not link.is_external
        }
        self.ordered = _ordered_levels(parts["numbering"].element) if "numbering" in parts else {}
        self.notes = {
            (kind, note.get(qn("w:id"))): note
            for kind in NOTE_MARKS.values()
            if kind in parts
            for note in parse_xml(parts[kind].blob)
        }

    def contents(self, parent: Element, *, depth: int) -> Iterator[Block]:
        check_nesting(depth)
        code: list[str] = []
        for child in parent:
            if child.tag == qn("w:p") and re.search("code|preformatted", self.style_name(child)):
                code.append(self.text(child))
                continue
            if code:
                yield Block("code", "\n".join(code))
                code = []
            if child.tag == qn("w:p"):
                yield from self.paragraph(child)
                for box in child.iter(qn("w:txbxContent")):
                    if next(box.iterancestors(FALLBACK), None) is None:
                        yield from self.contents(box, depth=depth + 1)
            elif child.tag == qn("w:tbl"):
                yield from self.table(child, depth=depth)
            elif child.tag not in UNREAD and "Contents" not in (_gallery(child) or ""):
                yield from self.contents(child, depth=depth + 1)
        yield Block("code", "\n".join(code))

    def text(self, element: Element) -> str:
        if element.tag in UNREAD or (element.tag == qn("w:r") and _is_on(element, "w:rPr", "w:vanish")):
            return ""
        if element.tag in TEXT:
            return element.text or ""
        if element.tag in NOTE_MARKS:
            note = self.notes.pop((NOTE_MARKS[element.tag], element.get(qn("w:id"))), None)
            return "" if note is None else f" [{self.text(note).strip()}]"
        text = CHARACTERS.get(element.tag) or "".join(map(self.text, element))
        if element.tag == qn("w:hyperlink") and (link := self.links.get(element.get(qn("r:id")))):
            return with_link(text, link.target_ref)
        if element.tag == qn("w:r") and text.strip() and _is_on(element, "w:rPr", "w:strike"):
            return f"[struck out: {text}]"
        return f"{text} " if element.tag == qn("w:p") else text

    def lineage(self, paragraph: Element) -> list[Element]:
        """The paragraph, its style, and the styles that one is based on."""
        found, style = [paragraph], self.styles.get(_value(paragraph, "w:pPr", "w:pStyle") or "")
        while style is not None and style not in found:
            found.append(style)
            style = self.styles.get(_value(style, "w:basedOn") or "")
        return found

    def setting(self, paragraph: Element, *path: str) -> str | None:
        return next(filter(None, (_value(element, "w:pPr", *path) for element in self.lineage(paragraph))), None)

    def style_name(self, paragraph: Element) -> str:
        return (_value(self.styles.get(_value(paragraph, "w:pPr", "w:pStyle") or ""), "w:name") or "").lower()

    def paragraph(self, element: Element) -> Iterator[Block]:
        text, style = self.text(element).strip(), self.style_name(element)
        if style.startswith("toc"):
            return
        outline = self.setting(element, "w:outlineLvl") or "9"
        numbering = self.setting(element, "w:numPr", "w:numId") or "0"
        level = self.setting(element, "w:numPr", "w:ilvl") or "0"
        ordered = self.ordered.get((numbering, level))
        if style == "title":
            yield Block("heading", text)
        elif rank := re.fullmatch(r"heading (\d)", style):
            yield Block("heading", text, level=int(rank[1]))
        elif outline != "9":
            yield Block("heading", text, level=int(outline) + 1)
        elif ordered is not None:
            by_style = re.fullmatch(r"list \w+ (\d)", style)
            yield Block("item", text, level=int(by_style[1]) - 1 if by_style else int(level), ordered=ordered)
        elif "quot" in style or style == "block text":
            yield Block("quote", text)
        elif _looks_like_heading(element, text):
            yield Block("heading", text, level=BOLD_HEADING_RANK)
        else:
            for part in re.split(r"\n\s*\n|\n(?=[•*-] |\d+[.)] )", text):
                marked = wording.without_marker(part)
                yield Block("item", marked.text, ordered=marked.ordered) if marked else Block("paragraph", part)

    def table(self, table: Element, *, depth: int) -> Iterator[Block]:
        rows = [row for row in _own(table, "w:tr", "w:tbl") if not _is_on(row, "w:trPr", "w:del")]
        if len(rows) == 1 or all(len(_own(row, "w:tc", "w:tr")) == 1 for row in rows):  # A frame around prose.
            yield from self.contents(table, depth=depth + 1)
            return
        grid: list[Row] = []
        for row in rows:
            cells = [""] * min(int(_value(row, "w:trPr", "w:gridBefore") or 0), limits.COLUMNS)
            for cell in _own(row, "w:tc", "w:tr"):
                continues = grid and _value(cell, "w:tcPr", "w:vMerge") not in {None, "restart"}
                text = "".join(grid[-1].cells[len(cells) : len(cells) + 1]) if continues else self.text(cell).strip()
                span = min(int(_value(cell, "w:tcPr", "w:gridSpan") or 1), limits.COLUMNS)
                cells += [text] + ["" if grid else text] * (span - 1)
            grid.append(Row("", cells))
        is_form = [_is_bold(cell) for cell in _own(rows[0], "w:tc", "w:tr")] == [True, False]
        has_header = False if is_form else _is_on(rows[0], "w:trPr", "w:tblHeader") or None
        yield from table_blocks(grid, has_header=has_header)


def _own(parent: Element, tag: str, parent_tag: str) -> list[Element]:
    """Rows or cells, through any content controls around them but not into a nested table."""
    return [found for found in parent.iter(qn(tag)) if next(found.iterancestors(qn(parent_tag))) is parent]


def _gallery(element: Element) -> str | None:
    return _value(element, "w:sdtPr", "w:docPartObj", "w:docPartGallery")


def _ordered_levels(numbering: Element) -> dict[tuple[str, str], bool]:
    schemes = {scheme.get(qn("w:abstractNumId")): scheme for scheme in numbering.findall(qn("w:abstractNum"))}
    return {
        (instance.get(qn("w:numId")), level.get(qn("w:ilvl"))): _value(level, "w:numFmt") != "bullet"
        for instance in numbering.findall(qn("w:num"))
        if (scheme := schemes.get(_value(instance, "w:abstractNumId"))) is not None
        for level in scheme.findall(qn("w:lvl"))
    }


def _looks_like_heading(paragraph: Element, text: str) -> bool:
    """Many people make a heading by setting a short line in bold."""
    return len(text) <= 60 and not wording.ends_sentence(text) and ":" not in text and _is_bold(paragraph)


def _is_bold(element: Element) -> bool:
    runs = [run for run in element.iter(qn("w:r")) if (run.findtext(qn("w:t")) or "").strip()]
    return bool(runs) and all(_is_on(run, "w:rPr", "w:b") for run in runs)
