"""Word documents, as they read with tracked changes accepted. Page headers and footers are left out."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rooms.memory.uploads.readers import limits, marks
from rooms.memory.uploads.readers.blocks import Block, Cell, Row, Source, check_nesting
from rooms.memory.uploads.readers.equations import equation
from rooms.memory.uploads.readers.grids import EMPTY, cell_of
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.office.drawings import drawn_parts
from rooms.memory.uploads.readers.office.word_styles import Numbering, Styles, W, is_on, value
from rooms.memory.uploads.readers.packages import RELATION, Element, Package, local
from rooms.memory.uploads.readers.plain import typed_blocks

FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
UNREAD = {"Fallback", "del", "moveFrom", "pPr", "rPr", "sdtPr", "txbxContent", "rt"}
CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
ASIDES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "commentReference": "comments"}
HYPERLINK = re.compile(r'\s*HYPERLINK\s+"([^"]+)"')
TRACKED = "It has tracked changes, and was read as if they were all accepted."
EMBEDDED = "An embedded file was left out. Upload it by itself."


def read_word(source: Source) -> Iterator[Block]:
    package = Package(source.data)
    body = package.xml(package.main).find(f"{W}body")
    if next(body.iter(f"{W}ins", f"{W}del"), None) is not None:
        source.warn(TRACKED)
    if next(body.iter(f"{W}altChunk", "{*}OLEObject"), None) is not None:
        source.warn(EMBEDDED)
    for number, paragraph in enumerate(body.iter(f"{W}p"), start=1):
        if next(paragraph.iterancestors(FALLBACK), None) is None:
            texts = (text for text in paragraph.iter(f"{W}t") if next(text.iterancestors(f"{W}p")) is paragraph)
            source.plain.append((f"paragraph {number}", " ".join(text.text or "" for text in texts)))
    return _Walker(package, source).contents(body, depth=0)


def styled_blocks(
    runs: list[Run], source: Source, *, style: str, outline: int | None, number: str | None, depth: int
) -> Iterator[Block]:
    """A word processor's paragraph, from its style's name, its outline level, and its place in a list."""
    block = source.paragraph(runs)
    rank = re.fullmatch(r"heading (\d+)", style)
    if style.startswith(("toc", "contents")):
        source.left_out += [run.text for run in runs]
    elif style == "title" or rank or outline is not None:
        level = 0 if style == "title" else int(rank[1]) if rank else (outline or 0) + 1
        yield Block("heading", f"{number or ''} {block.text}" if block.text else "", level=level)
    elif number is not None:
        by_style = re.fullmatch(r"list \w+ (\d)", style)
        yield replace(block, kind="item", level=int(by_style[1]) - 1 if by_style else depth, number=number)
    elif "quot" in style or style == "block text":
        yield replace(block, kind="quote")
    else:
        yield from typed_blocks(runs, source)


class _Walker:
    def __init__(self, package: Package, source: Source) -> None:
        self.package, self.source, self.links = package, source, package.links(package.main)
        parts = {link.kind: link.target for link in self.links.values()}
        self.styles = Styles(package.xml(parts.get("styles", "")))
        self.numbering = Numbering(package.xml(parts.get("numbering", "")))
        self.asides = {
            (kind, note.get(f"{W}id")): note for kind in ASIDES.values() for note in package.xml(parts.get(kind, ""))
        }
        self.part_links = {kind: package.links(parts[kind]) for kind in ASIDES.values() if kind in parts}
        self.fields: list[str] = []  # The instructions of those that are open.

    def leave_out(self, element: Element) -> None:
        self.source.left_out += element.itertext(f"{W}t")

    def contents(self, parent: Element, *, depth: int) -> Iterator[Block]:
        check_nesting(depth)
        code: list[str] = []
        for child in parent:
            tag = local(child)
            if tag == "p" and re.search("code|preformatted", self.styles.name(child)):
                code.append(self.source.written(self.runs(child, None)))
                continue
            if code:
                yield Block("code", "\n".join(code))
                code = []
            if tag == "p":
                yield from self.paragraph(child)
                for box in child.iter(f"{W}txbxContent"):
                    if next(box.iterancestors(FALLBACK, f"{W}txbxContent"), None) in {None, parent}:
                        yield from self.contents(box, depth=depth + 1)
                yield from drawn_parts(child, self.links, self.package, self.source)
            elif tag == "tbl":
                yield self.table(child, depth=depth)
            elif (
                tag in UNREAD
                or "Contents" in (value(child, "sdtPr", "docPartObj", "docPartGallery") or "")
                or _is_prompt(child)
            ):
                self.leave_out(child)
            elif not tag.endswith("Pr"):
                yield from self.contents(child, depth=depth + 1)
        if code:
            yield Block("code", "\n".join(code))

    def runs(self, element: Element, style: str | None, link: str = "") -> Iterator[Run]:
        tag = local(element)
        if tag in UNREAD or _is_prompt(element):
            self.leave_out(element)
        elif tag == "oMath":
            yield Run(equation(element))
        elif tag == "r":
            yield from self.run(element, style, link)
        else:
            if tag == "p":
                style = value(element, "pPr", "pStyle")
            elif target := self.links.get(element.get(f"{RELATION}id")):
                link = target.target
            elif address := HYPERLINK.match(element.get(f"{W}instr", "")):
                link = address[1]
            for child in element:
                yield from self.runs(child, style, link)

    def run(self, run: Element, style: str | None, link: str) -> Iterator[Run]:
        settings = self.styles.of_run(run, style)
        if is_on(settings.get("vanish")):
            self.leave_out(run)
            return
        raised_by = float(re.sub(r"[a-z]", "", settings.get("position", "0")))
        addresses = [address[1] for field in self.fields if (address := HYPERLINK.match(field))]
        own = Run(
            bold=is_on(settings.get("b")),
            struck=is_on(settings.get("strike")) or is_on(settings.get("dstrike")),
            raised=settings.get("vertAlign") == "superscript" or raised_by >= 6,
            lowered=settings.get("vertAlign") == "subscript",
            link=addresses[-1] if addresses else link,
        )
        for child in run:
            tag = local(child)
            if tag == "t":
                text = marks.in_font(child.text or "", settings.get("rFonts", ""))
                self.source.left_out += [child.text] if text != (child.text or "") else []
                yield own.saying(text)
            elif tag == "sym":
                yield own.saying(marks.in_font(chr(int(child.get(f"{W}char"), 16)), child.get(f"{W}font", "")))
            elif tag in CHARACTERS:
                yield own.saying(CHARACTERS[tag])
            elif tag in ASIDES:
                yield self.aside(ASIDES[tag], child.get(f"{W}id"))
            elif tag == "instrText" and self.fields:
                self.fields[-1] += child.text or ""
            elif tag == "fldChar":
                yield own.saying(self.field(child))
            elif tag == "ruby":
                yield from self.runs(child, style, link)

    def field(self, mark: Element) -> str:
        """Opens or closes a field. An old-style form keeps its answer here, and not in the text."""
        if mark.get(f"{W}fldCharType") == "begin":
            self.fields.append("")
        elif mark.get(f"{W}fldCharType") == "end" and self.fields:
            self.fields.pop()
        if (box := mark.find(f"{W}ffData/{W}checkBox")) is not None:
            return marks.TICKED if is_on(value(box, "checked") or value(box, "default")) else marks.UNTICKED
        if (menu := mark.find(f"{W}ffData/{W}ddList")) is not None:
            choices = [entry.get(f"{W}val", "") for entry in menu.iterfind(f"{W}listEntry")]
            return "".join(choices[int(value(menu, "result") or value(menu, "default") or 0) :][:1])
        return ""

    def aside(self, kind: str, note_id: str) -> Run:
        if (note := self.asides.pop((kind, note_id), None)) is None:
            return Run()
        links, self.links = self.links, self.part_links[kind]
        text = " ".join(self.source.written(self.runs(each, None)) for each in note.iter(f"{W}p"))
        self.links = links
        return marks.aside(text, comment_by(note.get(f"{W}author")) if kind == "comments" else "")

    def paragraph(self, element: Element) -> Iterator[Block]:
        outline = int(self.styles.of_paragraph(element, "outlineLvl") or 9)
        depth = int(self.styles.of_paragraph(element, "numPr", "ilvl") or 0)
        runs = list(self.runs(element, None))
        is_deleted = not runs and value(element, "pPr", "rPr", "del")
        number = (
            None
            if is_deleted
            else self.numbering.next(self.styles.of_paragraph(element, "numPr", "numId") or "0", depth)
        )
        return styled_blocks(
            runs,
            self.source,
            style=self.styles.name(element),
            outline=outline if outline < 9 else None,
            number=number,
            depth=depth,
        )

    def table(self, table: Element, *, depth: int) -> Block:
        rows: list[Row] = []
        for row in _own(table, "tr"):
            if is_on(value(row, "trPr", "del")):
                self.leave_out(row)
                continue
            is_header = is_on(value(row, "trPr", "tblHeader")) or (not rows and self.styles.sets_first_row_apart(table))
            cells: list[Cell] = [EMPTY] * min(int(value(row, "trPr", "gridBefore") or 0), limits.COLUMNS)
            for cell in _own(row, "tc"):
                made = cell_of(self.contents(cell, depth=depth + 1), header=is_header, shade=_shade(cell))
                if not made.text and rows and value(cell, "tcPr", "vMerge") not in {None, "restart"}:
                    made = (rows[-1].cells[len(cells) :] or [made])[0]
                elif not made.text and cells and value(cell, "tcPr", "hMerge") not in {None, "restart"}:
                    made = cells[-1]
                cells += [made] * min(int(value(cell, "tcPr", "gridSpan") or 1), limits.COLUMNS)
            rows.append(Row("", cells))
        return Block("table", rows=rows)


def comment_by(author: str | None) -> str:
    return f"comment by {author}" if author else "comment"


def _shade(cell: Element) -> str:
    return "".join(each.get(f"{W}fill", "") for each in cell.iterfind(f"{W}tcPr/{W}shd")).replace("auto", "")


def _is_prompt(element: Element) -> bool:
    """A form's "Click here to enter text", where nothing was entered."""
    return bool(element.tag == f"{W}sdt") and is_on(value(element, "sdtPr", "showingPlcHdr"))


def _own(parent: Element, tag: str) -> Iterator[Element]:
    """Rows or cells, through any content controls around them but not into a nested table."""
    for child in parent:
        if child.tag == W + tag:
            yield child
        else:
            yield from _own(child, tag)
