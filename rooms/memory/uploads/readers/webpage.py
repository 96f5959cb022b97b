"""HTML. Nothing is fetched or run; navigation, scripts and hidden elements are left out."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import lxml.etree
import lxml.html

from rooms.memory.uploads.readers import limits, wording
from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile, check_nesting, with_link
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.tables import Row, table_blocks

Element = Any

HEADINGS = {f"h{rank}": rank for rank in range(1, 7)}
SKIPPED = {"head", "script", "style", "template", "noscript", "nav", "svg", "iframe", "select", "button", "title"}
SKIPPED_ROLES = {"navigation", "banner", "contentinfo", "search", "doc-toc", "doc-backlink"}
CONTAINERS = {"html", "body", "div", "p", "section", "article", "main", "aside", "header", "footer", "figure", "form"}
CONTAINERS |= {"figcaption", "details", "summary", "address", "center", "fieldset", "hr", "li", "dt", "dd", "caption"}
CONTAINERS |= {"tr", "td", "th", "tbody", "thead", "tfoot"}
BLOCKS = CONTAINERS | set(HEADINGS) | {"ul", "ol", "dl", "table", "pre", "blockquote"}
HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
BREAK = "\u2028"


def read_html(source: Source) -> Iterator[Block]:
    return html_blocks(text_of(source))


def html_blocks(markup: str) -> Iterator[Block]:
    parser = lxml.html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = lxml.etree.fromstring(wording.clean(markup).encode(), parser)
    # Past its own depth limit the parser drops the rest of the page without raising.
    if any("depth" in entry.message for entry in parser.error_log):
        raise UnreadableFile("Its elements are nested too deeply.")
    if root is not None:
        yield from _contents(root, depth=0)


def _is_skipped(element: Element) -> bool:
    if element.tag in SKIPPED or element.get("role") in SKIPPED_ROLES or element.get("hidden") is not None:
        return True
    return bool(HIDDEN.search(element.get("style", ""))) or "headerlink" in element.get("class", "")


def _inline(element: Element) -> str:
    if _is_skipped(element):
        return ""
    if element.tag == "br":
        return BREAK
    if element.tag == "img":
        return str(element.get("alt", ""))
    text = (element.text or "") + "".join(_inline(child) + (child.tail or "") for child in element)
    if element.tag == "a":
        return with_link(text, element.get("href", ""))
    if element.tag in {"del", "s", "strike"} and text.strip():
        return f"[struck out: {text}]"
    if element.tag == "sup" and text.isdecimal():
        return f"[{text}]" if element.getparent().tag == "a" or len(element) else f"^{text}"
    return f" {text} " if element.tag in BLOCKS and element.tag != "pre" else text


def _contents(element: Element, *, depth: int) -> Iterator[Block]:
    run = [element.text or ""]
    for child in element:
        if _is_skipped(child):
            pass
        elif child.tag in BLOCKS or next(child.iterdescendants(*BLOCKS), None) is not None:
            yield from _paragraphs("".join(run))
            yield from _block(child, depth=depth)
            run = []
        else:
            run.append(_inline(child))
        run.append(child.tail or "")
    yield from _paragraphs("".join(run))


def _paragraphs(text: str) -> Iterator[Block]:
    for part in re.split(f"{BREAK}\\s*{BREAK}|{BREAK}\\s*(?=[•·] )", text):
        if part := part.strip():
            marked = wording.without_marker(part) if part[0] in "•·" else None
            yield Block("item", marked.text) if marked else Block("paragraph", part)


def _block(element: Element, *, depth: int) -> Iterator[Block]:
    if element.tag in HEADINGS:
        rank = 0 if "title" in element.get("class", "").split() and element.tag == "h1" else HEADINGS[element.tag]
        yield Block("heading", _inline(element), level=rank)
    elif element.tag == "pre":
        yield Block("code", _inline(element).replace(BREAK, "\n"))
    elif element.tag in {"ul", "ol"}:
        yield from _list(element, depth=depth)
    elif element.tag == "dl":
        yield from _definitions(element, depth=depth)
    elif element.tag == "table":
        yield from _table(element, depth=depth)
    elif element.tag == "blockquote":
        for block in _contents(element, depth=depth):
            yield replace(block, kind="quote") if block.kind == "paragraph" else block
    else:
        yield from _contents(element, depth=depth)


def _list(element: Element, *, depth: int) -> Iterator[Block]:
    check_nesting(depth)
    yield from _paragraphs(element.text or "")
    for child in element:
        if not _is_skipped(child):
            inner = _block(child, depth=depth + 1)
            yield from as_item(list(inner), depth=depth, ordered=element.tag == "ol")
        yield from _paragraphs(child.tail or "")


def as_item(blocks: list[Block], *, depth: int, ordered: bool) -> Iterator[Block]:
    """The opening paragraphs of a list entry are the item; whatever else it holds follows."""
    opening = next((index for index, block in enumerate(blocks) if block.kind != "paragraph"), len(blocks))
    yield Block("item", " ".join(block.text for block in blocks[:opening]), level=depth, ordered=ordered)
    yield from blocks[opening:]


def as_definition(term: str, blocks: list[Block]) -> list[Block]:
    label = f"{term.strip().rstrip(':')}:"
    if blocks and blocks[0].kind in {"paragraph", "quote"}:
        return [Block("paragraph", f"{label} {blocks[0].text}"), *blocks[1:]]
    return [Block("paragraph", label), *blocks]


def _definitions(element: Element, *, depth: int) -> Iterator[Block]:
    terms: list[str] = []
    for child in element:
        if child.tag == "dt":
            terms.append(_inline(child).strip())
        elif child.tag == "div":
            yield from _definitions(child, depth=depth)
        else:
            blocks = list(_block(child, depth=depth))
            yield from as_definition(", ".join(terms), blocks) if terms else blocks
            terms = []
    yield Block("paragraph", ", ".join(terms))


def _table(element: Element, *, depth: int) -> Iterator[Block]:
    rows = [row for row in element.xpath("./tr|./*/tr") if not _is_skipped(row)]
    for_layout = element.get("role") == "presentation" or element.xpath(".//td//table|.//td//h1|.//td//h2")
    if for_layout or len(rows) < 2:
        yield from _contents(element, depth=depth)
        return
    for caption in element.findall("caption"):
        yield Block("paragraph", _inline(caption))
    tags = {cell.tag for cell in rows[0]}
    has_header = True if tags == {"th"} or rows[0].getparent().tag == "thead" else False if "th" in tags else None
    if not rows[0].text_content().strip() or _is_bold_label(rows[0]):
        has_header = False
    yield from table_blocks(list(_grid(rows)), has_header=has_header)


def _is_bold_label(row: Element) -> bool:
    return [bool(cell.xpath(".//b|.//strong")) for cell in row.findall("td")] == [True, False]


def _grid(rows: list[Element]) -> Iterator[Row]:
    carried: dict[int, tuple[int, str]] = {}  # By column: the last row that a tall cell reaches, and its text.
    for number, row in enumerate(rows):
        cells = {column: text for column, (until, text) in carried.items() if until >= number}
        column = 0
        for cell in row.xpath("./td|./th"):
            text = _inline(cell).strip()
            for repeat in range(_span(cell, "colspan")):
                while column in cells:
                    column += 1
                cells[column] = text if number == 0 or not repeat else ""
                carried[column] = (number + _span(cell, "rowspan") - 1, cells[column])
        yield Row("", [cells.get(column, "") for column in range(max(cells, default=-1) + 1)])


def _span(cell: Element, name: str) -> int:
    stated = cell.get(name, "").strip()[:4]
    return min(max(int(stated), 1), limits.COLUMNS) if stated.isdecimal() else 1
