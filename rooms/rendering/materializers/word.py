"""Word, with named styles, real lists, repeating table headers and fields for contents and page numbers.

python-docx searches the whole body for each paragraph that it adds, so the body is built as elements instead.
"""

import re
from io import BytesIO
from typing import Any

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.shared import Mm, Twips
from lxml.etree import SubElement
from PIL import Image

from rooms.rendering.materializers import drawing, layout, pdf, word_styles
from rooms.rendering.materializers.document import PAPER_MILLIMETRES, Block, Document, Links, Materialized
from rooms.rendering.materializers.text import (
    GAP_LABEL,
    LEFT_TO_RIGHT,
    after_any_script,
    credit,
    is_right_to_left,
    one_line,
    printable,
    spans,
)

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"
RELATIONSHIP_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
BULLETS, NUMBERS = 1, 2
LONGEST_PROPERTY = 255
PASSAGE_STYLES = {"paragraph": "Body Text", "quote": "Quote"}


def materialize(document: Document) -> Materialized:
    return Materialized(_Writer(document).write())


def _add(parent: Any, tag: str, **attributes: object) -> Any:
    return SubElement(parent, W + tag, {W + name: str(value) for name, value in attributes.items()})


def _describe(picture: Any, words: str) -> None:
    picture._inline.docPr.set("descr", words)
    picture._inline.attrib.update(dict.fromkeys(["distT", "distB", "distL", "distR"], "0"))


class _Writer:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.file, self.style_ids = word_styles.styled_file(
            compact=document.is_short, paper=PAPER_MILLIMETRES[document.paper]
        )
        self.body = self.file.element.body
        self.numbering = self.file.part.numbering_part.element
        self.numbering.append(word_styles.list_definition(BULLETS, ordered=False))
        self.numbering.append(word_styles.list_definition(NUMBERS, ordered=True))
        _add(_add(self.numbering, "num", numId=BULLETS), "abstractNumId", val=BULLETS)
        self.last_list = BULLETS

    def write(self) -> bytes:
        self.properties()
        self.footer()
        section = self.body.sectPr
        self.title_block()
        self.contents()
        for at, part in layout.arrange(self.document.blocks):
            if isinstance(part, layout.ItemList):
                self.items(part)
            else:
                self.block(at, part)
        self.end_matter()
        self.body.append(section)  # Word wants the page set-up last
        self.file.save(saved := BytesIO())
        return saved.getvalue()

    def properties(self) -> None:
        core, lineage = self.file.core_properties, self.document.lineage
        core.title = one_line(self.document.title)[:LONGEST_PROPERTY]
        core.author = core.last_modified_by = one_line(self.document.team or lineage.confirmed_by)[:LONGEST_PROPERTY]
        core.created = core.modified = lineage.confirmed_at
        core.comments = ""

    def footer(self) -> None:
        paragraph = self.file.sections[0].footer.paragraphs[0]._p
        label = one_line(" · ".join(self.document.running_title))
        self.run(paragraph, (label if len(label) <= 95 else label[:95] + "…") + "\t")
        self.run(_add(paragraph, "fldSimple", instr="PAGE"), "1")

    def title_block(self) -> None:
        document = self.document
        if document.team or document.logo:
            letterhead = self.file.add_paragraph(one_line(document.team), style="Team")
        if document.logo:
            width, height = Image.open(BytesIO(document.logo)).size
            run = letterhead.add_run("\t")
            picture = run.add_picture(BytesIO(document.logo), width=Mm(min(48, 13 * width / height)))
            _describe(picture, "Logo")
        self.paragraph("Title", one_line(document.title))
        line = f"{after_any_script(one_line(document.subtitle))}\t{document.date}"
        self.prose(self.paragraph("Subtitle"), line.strip())
        if document.caution:
            self.new_run(document.caution).bold = True
        if drawn := drawing.svg_of(document.milestones):
            run, width = self.new_run(), Twips(word_styles.TEXT_WIDTH)
            picture = run.add_picture(BytesIO(pdf.picture_of(drawn)), width=width)
            _describe(picture, drawing.description(document.milestones))

    def new_run(self, text: str = "") -> Any:
        """In a paragraph of its own at the end. python-docx would put that before the page set-up, at the top."""
        paragraph = self.file.add_paragraph()
        self.body.append(paragraph._p)
        return paragraph.add_run(text)

    def contents(self) -> None:
        """Only the word processor knows where its pages break, so it fills in the numbers on opening.

        There is no TOC field around them, because LibreOffice freezes whatever is inside one.
        """
        headings = self.document.contents()
        if not headings:
            return
        word_styles.update_fields_on_opening(self.file)
        self.paragraph("TOC Heading", "Contents")
        for at, heading in headings:
            link = _add(
                self.paragraph(f"toc {max(1, heading.level)}", like=heading.text), "hyperlink", anchor=f"_Toc{at}"
            )
            self.run(link, one_line(heading.text) + "\t")
            self.run(_add(link, "fldSimple", instr=f"PAGEREF _Toc{at} \\h"), " ")

    def block(self, at: int, block: Block) -> None:
        if block.kind == "heading":
            paragraph = self.paragraph(f"Heading {block.level}", like=block.text)
            _add(paragraph, "bookmarkStart", id=at, name=f"_Toc{at}")
            self.run(paragraph, one_line(block.text))
            _add(paragraph, "bookmarkEnd", id=at)
        elif block.kind == "table":
            for table in layout.fit_to_paper(block):
                self.table(table)
        elif block.kind == "gap":
            self.run(paragraph := self.paragraph("Gap"), f"{GAP_LABEL}. ", "Strong")
            self.prose(paragraph, block.text)
        elif block.kind == "code":
            self.run(paragraph := self.paragraph("Code"), printable(block.text))
            self.prose(paragraph, "", credit(block))
        else:
            leads_in = block.kind == "paragraph" and block.text.endswith(":")
            self.paragraph(
                "Lead-in" if leads_in else PASSAGE_STYLES[block.kind], block.text, credit(block), links=block.links
            )

    def items(self, items: layout.ItemList, depth: int = 0) -> None:
        number = self.new_numbered_list(depth) if items.ordered else BULLETS
        for label, rest, item in items.labelled():
            paragraph = self.paragraph("List Number" if items.ordered else "List Bullet", like=item.block.text)
            self.run(paragraph, label, "Strong")
            self.prose(paragraph, rest, credit(item.block), item.block.links)
            paragraph[0].insert(1, numbering := _add(paragraph[0], "numPr"))
            _add(numbering, "ilvl", val=depth)
            _add(numbering, "numId", val=number)
            for child in item.children:
                self.items(child, depth + 1)

    def new_numbered_list(self, depth: int) -> int:
        self.last_list += 1
        instance = _add(self.numbering, "num", numId=self.last_list)
        _add(instance, "abstractNumId", val=NUMBERS)
        _add(_add(instance, "lvlOverride", ilvl=depth), "startOverride", val=1)
        return self.last_list

    def table(self, block: Block) -> None:
        widths = [round(share * word_styles.TEXT_WIDTH) for share in layout.column_shares(block)]
        table = _add(self.body, "tbl")
        properties, grid = _add(table, "tblPr"), _add(table, "tblGrid")
        _add(properties, "tblStyle", val="DataTable")
        if layout.is_right_to_left(block):
            _add(properties, "bidiVisual")
        _add(properties, "tblW", w=sum(widths), type="dxa")
        _add(properties, "tblLayout", type="fixed")
        _add(properties, "tblLook", val="0420", firstRow=1)
        for width in widths:
            _add(grid, "gridCol", w=width)
        rows = [(block.columns, "", ()), *((row.cells, credit(row), row.links) for row in block.rows)]
        for at, (cells, mark, links) in enumerate(rows):
            row = _add(table, "tr")
            _add(_add(row, "trPr"), "cantSplit" if at else "tblHeader")
            if max(map(len, cells)) > 600:
                row.remove(row[0])  # Word would cut off a row that is taller than a page
            for text, width in zip(cells, widths, strict=True):
                cell = _add(row, "tc")
                _add(_add(cell, "tcPr"), "tcW", w=width, type="dxa")
                paragraph = self.paragraph("Table Text" if at else "Table Heading", text, parent=cell, links=links)
            self.prose(paragraph, "", mark)
        self.paragraph("After Table")

    def end_matter(self) -> None:
        if self.document.cited:
            self.paragraph("End Heading", layout.SOURCES_TITLE)
            self.paragraph("Source", layout.SOURCES_INTRODUCTION)
        for group in layout.source_groups(self.document.cited):
            self.paragraph("Source", one_line(group.credit))
            for line in group.lines:
                self.run(paragraph := self.paragraph("Source Note"), one_line(line.source))
                self.run(paragraph, f"  {one_line(line.label)}", "Note Number")
        self.paragraph("End Heading", layout.LINEAGE_TITLE)
        for name, value in self.document.lineage.facts():
            self.paragraph("Lineage", f"{name}\t{one_line(value)}")

    def paragraph(
        self, style: str, text: str = "", mark: str = "", parent: Any = None, links: Links = (), like: str = ""
    ) -> Any:
        """It takes its direction from its text, or from `like` if that is added later."""
        paragraph = _add(self.body if parent is None else parent, "p")
        properties = _add(paragraph, "pPr")
        _add(properties, "pStyle", val=self.style_ids[style])
        if is_right_to_left(text or like):
            _add(properties, "bidi")
        self.prose(paragraph, text, mark, links)
        return paragraph

    def prose(self, paragraph: Any, text: str, mark: str = "", links: Links = ()) -> None:
        for part, address in spans(text, links):
            if address:
                known = self.file.part.rels
                added = known.add_relationship(RELATIONSHIP_TYPE.HYPERLINK, address, f"link{len(known)}", True)
                self.run(SubElement(paragraph, W + "hyperlink", {RELATIONSHIP_ID: added.rId}), part, "Hyperlink")
            else:
                self.run(paragraph, part)
        if mark:
            direction = LEFT_TO_RIGHT if paragraph[0].find(W + "bidi") is not None else ""
            self.run(paragraph, f"\u00a0{direction}{mark}", "Note Citation")

    def run(self, parent: Any, text: str, style: str = "") -> None:
        if not text:
            return
        run, is_rtl = _add(parent, "r"), is_right_to_left(text)
        properties = _add(run, "rPr") if style or is_rtl else None
        if style:
            _add(properties, "rStyle", val=self.style_ids[style])
        if is_rtl:
            _add(properties, "rtl")
        for piece in filter(None, re.split(r"([\n\t])", text)):
            if piece in ("\n", "\t"):
                _add(run, "br" if piece == "\n" else "tab")
            else:
                SubElement(run, W + "t", {KEEP_SPACES: "preserve"}).text = piece
