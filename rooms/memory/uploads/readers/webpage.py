"""HTML. Nothing is fetched or run; navigation, scripts and hidden elements are left out."""

import re
from collections.abc import Iterator
from dataclasses import replace

import lxml.etree
import lxml.html

from rooms.memory.uploads.readers import marks, wording
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile, check_nesting
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.equations import equation
from rooms.memory.uploads.readers.grids import Span, cell_of, table_of
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.numbering import numeral
from rooms.memory.uploads.readers.packages import Element
from rooms.memory.uploads.readers.plain import typed_blocks
from rooms.memory.uploads.readers.stylesheet import Stylesheet

HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
SKIPPED = {"head", "script", "style", "template", "noscript", "nav", "svg", "iframe", "button", "title"}
SKIPPED_ROLES = {"navigation", "banner", "contentinfo", "search", "doc-toc", "doc-backlink"}
CONTAINERS = {"html", "body", "div", "p", "section", "article", "main", "aside", "header", "footer", "figure", "form"}
CONTAINERS |= {"figcaption", "details", "summary", "address", "center", "fieldset", "hr", "li", "dt", "dd", "caption"}
CONTAINERS |= {"tr", "td", "th", "tbody", "thead", "tfoot", "legend"}
BLOCKS = CONTAINERS | set(HEADINGS) | {"ul", "ol", "dl", "table", "pre", "blockquote"}
BREAK = "\u2028"


def read_html(source: Source) -> Iterator[Block]:
    return html_blocks(text_of(source), source, titled=True)


def html_blocks(markup: str, source: Source, *, titled: bool = False, tallied: bool = True) -> Iterator[Block]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = lxml.etree.fromstring(wording.clean(markup).encode(), parser)
    # Past its own depth limit the parser drops the rest of the page without raising.
    if any("depth" in entry.message for entry in parser.error_log):
        raise UnreadableFile("Its elements are nested too deeply.")
    if root is None:
        return
    if titled and root.find(".//h1") is None and (title := root.findtext("head/title")):
        yield Block("heading", title)
    yield from _Walker(source, Stylesheet(root)).contents(root, Run(), depth=0)
    if tallied:
        source.plain += [("", text) for text in root.itertext() if text.strip()]


def as_item(blocks: list[Block], *, depth: int, number: str) -> Iterator[Block]:
    """The opening paragraphs of a list entry are the item; whatever else it holds follows."""
    blocks = [block for block in blocks if block.kind != "paragraph" or block.text.strip()]
    count = next((index for index, block in enumerate(blocks) if block.kind != "paragraph"), len(blocks))
    texts = [block.text for block in blocks[:count]]
    if len(texts) > 1 and (texts[0][-1:].isalnum() or texts[0].endswith(")")):
        texts[0] += ":"  # The item's own title.
    yield Block("item", " ".join(texts), level=depth, number=number, bold=count == 1 and blocks[0].bold)
    for block in blocks[count:]:  # A list that is typed inside the entry knows no depth of its own.
        yield replace(block, level=max(block.level, depth + bool(count))) if block.kind == "item" else block


def as_definition(term: str, blocks: list[Block]) -> list[Block]:
    label = f"{term.strip().rstrip(':')}:"
    if blocks and blocks[0].kind in {"paragraph", "quote"}:
        return [Block("paragraph", f"{label} {blocks[0].text}"), *blocks[1:]]
    return [Block("paragraph", label), *blocks]


class _Walker:
    def __init__(self, source: Source, stylesheet: Stylesheet) -> None:
        self.source, self.stylesheet = source, stylesheet

    def marked(self, element: Element, outer: Run) -> Run | None:
        """The marks of an element's text, or None if it is left out."""
        tag, style = element.tag, self.stylesheet.of(element)
        is_hidden = style.get("display") == "none" or style.get("visibility") == "hidden" or "hidden" in element.attrib
        is_furniture = element.get("role") in SKIPPED_ROLES or "headerlink" in element.get("class", "")
        if tag in SKIPPED or is_hidden or is_furniture:
            self.source.left_out += element.itertext()
            return None
        weight, shift = style.get("font-weight"), style.get("vertical-align")
        return Run(
            bold=weight in {"bold", "bolder", "600", "700", "800", "900"}
            if weight
            else outer.bold or tag in {"b", "strong"},
            struck=outer.struck or tag in {"del", "s", "strike"} or "line-through" in style.get("text-decoration", ""),
            raised=outer.raised or tag == "sup" or shift == "super",
            lowered=outer.lowered or tag == "sub" or shift == "sub",
            link=element.get("href", "") if tag == "a" else outer.link,
        )

    def runs(self, element: Element, outer: Run) -> Iterator[Run]:
        if (own := self.marked(element, outer)) is None:
            return
        if (text := _stands_for(element)) is not None:
            self.source.left_out += element.itertext()
            yield own.saying(text)
            return
        edge = " " if element.tag in BLOCKS and element.tag != "pre" else ""
        yield own.saying(edge + (element.text or ""))
        for child in element:
            yield from self.runs(child, own)
            yield own.saying(child.tail or "")
        yield own.saying(edge)

    def text(self, element: Element, outer: Run) -> str:
        return self.source.written(self.runs(element, outer))

    def contents(self, element: Element, own: Run, *, depth: int) -> Iterator[Block]:
        runs = [own.saying(element.text or "")]
        for child in element:
            if child.tag in BLOCKS or next(child.iterdescendants(*BLOCKS), None) is not None:
                yield from self.paragraphs(runs)
                yield from self.block(child, own, depth=depth)
                runs = []
            else:
                runs += self.runs(child, own)
            runs.append(own.saying(child.tail or ""))
        yield from self.paragraphs(runs)

    def paragraphs(self, runs: list[Run]) -> Iterator[Block]:
        return typed_blocks([run.saying(run.text.replace("\n", " ").replace(BREAK, "\n")) for run in runs], self.source)

    def block(self, element: Element, outer: Run, *, depth: int) -> Iterator[Block]:
        if element.tag in HEADINGS:
            is_title = "title" in element.get("class", "").split() and element.tag == "h1"
            yield Block("heading", self.text(element, outer), level=0 if is_title else HEADINGS[element.tag])
        elif element.tag == "pre":
            yield Block("code", self.text(element, outer).replace(BREAK, "\n"))
        elif (own := self.marked(element, outer)) is None:
            return
        elif element.tag in {"ul", "ol"}:
            yield from self.items(element, own, depth=depth)
        elif element.tag == "dl":
            yield from self.definitions(element, own, depth=depth)
        elif element.tag == "table":
            yield from self.table(element, own, depth=depth)
        elif element.tag == "blockquote":
            for block in self.contents(element, own, depth=depth):
                yield replace(block, kind="quote") if block.kind == "paragraph" else block
        else:
            yield from self.contents(element, own, depth=depth)

    def items(self, element: Element, own: Run, *, depth: int) -> Iterator[Block]:
        check_nesting(depth)
        yield Block("paragraph", element.text or "")
        step = -1 if "reversed" in element.attrib else 1
        count = _whole(element, "start", len(element.findall("li")) if step < 0 else 1) - step
        for child in element:
            count = _whole(child, "value", count + step) if child.tag == "li" else count
            number = f"{numeral(count, element.get('type', '1'))}." if element.tag == "ol" else ""
            yield from as_item(list(self.block(child, own, depth=depth + 1)), depth=depth, number=number)
            yield Block("paragraph", child.tail or "")

    def definitions(self, element: Element, own: Run, *, depth: int) -> Iterator[Block]:
        terms: list[str] = []
        for child in element:
            if child.tag == "dt":
                terms.append(self.text(child, own).strip())
            elif child.tag == "div":
                yield from self.definitions(child, own, depth=depth)
            else:
                blocks = list(self.block(child, own, depth=depth))
                yield from as_definition(", ".join(terms), blocks) if terms else blocks
                terms = []
        yield Block("paragraph", ", ".join(terms))

    def table(self, element: Element, own: Run, *, depth: int) -> Iterator[Block]:
        rows = element.xpath("./tr|./*/tr")
        if element.get("role") == "presentation" or not rows:
            yield from self.contents(element, own, depth=depth)
            return
        for caption in element.findall("caption"):
            yield Block("paragraph", self.text(caption, own))
        marked = [(row, self.marked(row, own)) for row in rows]
        yield table_of([self.cells(row, row_marks) for row, row_marks in marked if row_marks])

    def shade(self, element: Element) -> str:
        return self.stylesheet.of(element).get("background", element.get("bgcolor", ""))

    def cells(self, row: Element, own: Run) -> list[Span]:
        in_head = row.getparent().tag == "thead"
        return [
            Span(
                cell_of(
                    self.block(cell, own, depth=0),
                    header=in_head or cell.tag == "th",
                    shade=self.shade(cell) or self.shade(row),
                ),
                max(_whole(cell, "colspan", 1), 1),
                max(_whole(cell, "rowspan", 1), 1),
            )
            for cell in row.xpath("./td|./th")
        ]


def _stands_for(element: Element) -> str | None:
    """What an element shows in place of its own text."""
    match element.tag, element.get("type", "").lower():
        case "br", _:
            return BREAK
        case "img", _:
            return str(element.get("alt", ""))
        case "math", _:
            return equation(element)
        case "input", "checkbox" | "radio":
            return f"{marks.TICKED if 'checked' in element.attrib else marks.UNTICKED} "
        case "input", "hidden" | "password" | "submit" | "button" | "reset":
            return ""
        case "input", _:
            return f" {element.get('value', '')} "
        case "select", _:
            return f" {', '.join(option.text_content() for option in element.xpath('.//option[@selected]'))} "
    return None


def _whole(element: Element, name: str, default: int) -> int:
    stated = re.fullmatch(r"\s*(-?\d{1,9})\s*", element.get(name, ""))
    return int(stated[1]) if stated else default
