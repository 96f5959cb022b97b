"""PowerPoint: each slide's title, text, tables, charts and speaker's notes."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pptx
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.group import GroupShape

from rooms.memory.uploads.readers import limits, marks
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile, check_nesting
from rooms.memory.uploads.readers.grids import Span, cell_of, table_of
from rooms.memory.uploads.readers.numbering import numeral
from rooms.memory.uploads.readers.office.drawings import A, drawn_parts, drawn_runs
from rooms.memory.uploads.readers.packages import Element, Package
from rooms.memory.uploads.readers.plain import typed_blocks

TITLES = {PP_PLACEHOLDER.TITLE, PP_PLACEHOLDER.CENTER_TITLE, PP_PLACEHOLDER.VERTICAL_TITLE}
FURNITURE = {PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.HEADER, PP_PLACEHOLDER.SLIDE_NUMBER}
BULLETED = {PP_PLACEHOLDER.BODY, PP_PLACEHOLDER.OBJECT}
NUMERALS = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}
DECK_RANK, SLIDE_RANK, NOTES_RANK = 0, 1, 2


def read_slides(source: Source) -> Iterator[Block]:
    package = Package(source.data)
    deck = pptx.Presentation(package.as_plain_presentation())
    # Asking for the slides renames their parts, so the stored names are taken first.
    names = {
        link.target_part: link.target_part.partname[1:] for link in deck.part.rels.values() if not link.is_external
    }
    slides = list(deck.slides)
    check_slides(len(slides))
    for number, slide in enumerate(slides, start=1):
        source.report_progress(number - 1, len(slides))
        if slide.element.get("show") in {"0", "false"}:
            source.warn(f"The hidden slide {number} was left out.")
            continue
        source.plain += [(f"slide {number}", " ".join(each.itertext(f"{A}t"))) for each in slide.element.iter(f"{A}p")]
        yield from on_slide(list(_Slide(package, names[slide.part], source).blocks(slide)), number)


def check_slides(count: int) -> None:
    if count > limits.PAGES:
        raise UnreadableFile(f"It has {count:,} slides, and the limit is {limits.PAGES:,}.")


def on_slide(blocks: list[Block], number: int) -> Iterator[Block]:
    yield Block("end", level=SLIDE_RANK)
    for block in blocks:
        yield replace(
            block,
            locator=f"slide {number}",
            level=SLIDE_RANK if block.kind == "heading" and block.level == DECK_RANK and number > 1 else block.level,
        )


def speakers_notes(blocks: list[Block]) -> list[Block]:
    return (
        [Block("heading", "Speaker’s notes", level=NOTES_RANK), *blocks]
        if any(block.text.strip() for block in blocks)
        else []
    )


class _Slide:
    def __init__(self, package: Package, name: str, source: Source) -> None:
        self.package, self.name, self.source, self.links = package, name, source, package.links(name)

    def blocks(self, slide: Any) -> Iterator[Block]:
        yield from self.shapes(slide.shapes, depth=0)
        for chosen in slide.element.iterfind("{*}cSld/{*}spTree/{*}AlternateContent/{*}Choice"):  # With equations.
            yield from self.text(chosen, bulleted=False)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_placeholder) is not None:
            yield from speakers_notes(list(self.text(notes.element, bulleted=False)))
        for part in self.package.linked(self.name, "comments"):
            for comment in self.package.xml(part):
                yield Block("paragraph", marks.aside(" ".join(comment.itertext("{*}text", f"{A}t")), "comment").text)

    def shapes(self, shapes: Any, *, depth: int) -> Iterator[Block]:
        check_nesting(depth)
        kinds = [(shape, shape.placeholder_format.type if shape.is_placeholder else None) for shape in shapes]
        # The title first, and then the order that the author gave, which is also a screen reader's.
        for shape, kind in sorted(kinds, key=lambda pair: pair[1] not in TITLES):
            element = shape.element
            if kind in FURNITURE or element.xpath("./*/p:cNvPr[@hidden='1']"):
                self.source.left_out += element.itertext(f"{A}t")
            elif isinstance(shape, GroupShape):
                yield from self.shapes(shape.shapes, depth=depth + 1)
            elif kind in TITLES:
                title = " ".join(self.source.written(drawn_runs(each, self.links)) for each in element.iter(f"{A}p"))
                yield Block("heading", title, level=DECK_RANK if kind == PP_PLACEHOLDER.CENTER_TITLE else SLIDE_RANK)
            elif getattr(shape, "has_table", False):
                yield self.table(shape.table)
            else:
                yield from self.text(element, bulleted=kind in BULLETED)
                yield from drawn_parts(element, self.links, self.package, self.source)
                yield Block("end", level=NOTES_RANK)  # A label in one box does not head the next.

    def text(self, element: Element, *, bulleted: bool) -> Iterator[Block]:
        counts: dict[int, int] = {}
        for paragraph in element.iter(f"{A}p"):
            runs, style = drawn_runs(paragraph, self.links), paragraph.find(f"{A}pPr")
            level = 0 if style is None else int(style.get("lvl", 0))
            counted = paragraph.find(f"{A}pPr/{A}buAutoNum")
            counts = (
                {depth: count for depth, count in counts.items() if depth < level + (counted is not None)}
                if runs
                else counts
            )
            if counted is not None and runs:
                counts[level] = counts.get(level, int(counted.get("startAt", 1)) - 1) + 1
                number = numeral(counts[level], NUMERALS.get(counted.get("type", "")[:7], "1"))
                yield replace(self.source.paragraph(runs), kind="item", level=level, number=f"{number}.")
            elif paragraph.find(f"{A}pPr/{A}buChar") is not None or (
                bulleted and paragraph.find(f"{A}pPr/{A}buNone") is None
            ):
                yield replace(self.source.paragraph(runs), kind="item", level=level)
            else:
                yield from typed_blocks(runs, self.source)

    def table(self, table: Any) -> Block:
        return table_of(
            [self.cell(cell, header=index == 0 and table.first_row) for cell in row.cells if not cell.is_spanned]
            for index, row in enumerate(table.rows)
        )

    def cell(self, cell: Any, *, header: bool) -> Span:
        shade = " ".join(cell._tc.xpath("./a:tcPr/a:solidFill//@val"))
        return Span(
            cell_of(self.text(cell._tc, bulleted=False), header=header, shade=shade), cell.span_width, cell.span_height
        )
