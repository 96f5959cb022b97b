"""reStructuredText. Directives that would read a file or an address, or pass markup through, are switched off."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree

from rooms.memory.uploads.readers.blocks import Block, Source, check_nesting
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.grids import Span, cell_of, table_of
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.numbering import numeral
from rooms.memory.uploads.readers.webpage import as_definition, as_item

Node = Any

SETTINGS = {
    "file_insertion_enabled": False,
    "raw_enabled": False,
    "_disable_config": True,
    "report_level": 5,
    "halt_level": 5,
    "warning_stream": False,
    "doctitle_xform": False,
    "docinfo_xform": False,
    "syntax_highlight": "none",
    "line_length_limit": 10**8,
}
SKIPPED = (nodes.comment, nodes.substitution_definition, nodes.raw, nodes.decoration, nodes.pending)
ROLE = re.compile(r":[\w:.+-]+:`[~!]?(.+?)(?:\s*<[^<>]+>)?`", re.DOTALL)
DIRECTIVE = re.compile(r"\.\. +([\w:-]+)::(.*)", re.DOTALL)
HEADER_FIELD = re.compile(r"[A-Z][\w-]*:(?: |$)")
NUMERALS = {"arabic": "1", "loweralpha": "a", "upperalpha": "A", "lowerroman": "i", "upperroman": "I"}
SWITCHED_OFF = {"include", "literalinclude", "raw", "csv-table"}


def read_restructured(source: Source) -> Iterator[Block]:
    return _Walker(source).parse(text_of(source), depth=0)


def _runs(node: Node, outer: Run) -> Iterator[Run]:
    if isinstance(node, nodes.Text):
        yield outer.saying(node.astext())
    elif isinstance(node, nodes.image):
        yield outer.saying(str(node.get("alt", "")))
    elif isinstance(node, nodes.problematic):  # Mostly the roles that Sphinx adds.
        text = node.astext()
        yield outer.saying(ROLE.sub(r"\1", text) if ROLE.match(text) else re.sub(r"(?s)^`?(.+?)`?_$", r"\1", text))
    elif isinstance(node, nodes.footnote_reference | nodes.citation_reference):
        yield outer.saying(f"[{node.astext()}]")
    elif not isinstance(node, nodes.system_message):
        own = outer._replace(
            bold=outer.bold or isinstance(node, nodes.strong),
            raised=isinstance(node, nodes.superscript),
            lowered=isinstance(node, nodes.subscript),
            link=node.get("refuri", "") if isinstance(node, nodes.reference) else outer.link,
        )
        for child in node.children:
            yield from _runs(child, own)
        yield outer.saying("" if isinstance(node, nodes.Inline) else " ")


class _Walker:
    def __init__(self, source: Source) -> None:
        self.source = source

    def parse(self, text: str, *, depth: int) -> Iterator[Block]:
        # A header in the style of an email, as proposals have, is one record.
        first, _, rest = text.lstrip("\n").partition("\n\n")
        fields = re.split(r"\n(?=\S)", first)
        if len(fields) > 2 and all(map(HEADER_FIELD.match, fields)):
            yield Block("paragraph", "; ".join(field.strip() for field in fields))
            text = rest
        yield from self.children(publish_doctree(text, settings_overrides=SETTINGS).children, rank=0, depth=depth)

    def children(self, children: list[Node], *, rank: int, depth: int) -> Iterator[Block]:
        check_nesting(depth)
        for child in children:
            yield from self.block(child, rank=rank, depth=depth)

    def block(self, node: Node, *, rank: int, depth: int) -> Iterator[Block]:
        if isinstance(node, SKIPPED) or "contents" in node["classes"] or "system-messages" in node["classes"]:
            return
        if isinstance(node, nodes.system_message):
            yield from self.unparsed(node, depth=depth)
        elif isinstance(node, nodes.section):
            yield Block("heading", self.inline(node[0]).text, level=rank + 1)
            yield from self.children(node.children[1:], rank=rank + 1, depth=depth)
        elif isinstance(node, nodes.FixedTextElement):
            self.source.plain.append((f"line {node.line}" if node.line else "", node.astext()))
            yield Block("code", node.astext())
        elif isinstance(node, nodes.TextElement | nodes.line_block | nodes.image | nodes.option_list_item):
            yield self.inline(node)
        elif isinstance(node, nodes.bullet_list | nodes.enumerated_list):
            style = NUMERALS.get(node.get("enumtype"))
            for count, item in enumerate(node.children, start=node.get("start", 1)):
                blocks = list(self.children(item.children, rank=rank, depth=depth + 1))
                yield from as_item(blocks, depth=depth, number=f"{numeral(count, style)}." if style else "")
        elif isinstance(node, nodes.definition_list_item | nodes.field | nodes.footnote | nodes.citation):
            body = list(self.children(node.children[1:], rank=rank, depth=depth + 1))
            yield from as_definition(self.inline(node[0]).text, body)
        elif isinstance(node, nodes.tgroup):
            yield table_of([self.cells(row, depth=depth) for part in node.children for row in part.children])
        elif isinstance(node, nodes.block_quote):
            for block in self.children(node.children, rank=rank, depth=depth + 1):
                yield replace(block, kind="quote") if block.kind == "paragraph" else block
        else:
            yield from self.children(node.children, rank=rank, depth=depth)

    def unparsed(self, message: Node, *, depth: int) -> Iterator[Block]:
        """The parser sets aside what it cannot read, such as Sphinx's directives. The words still count."""
        literal = message.next_node(nodes.literal_block)
        if literal is None or message["level"] < 2 or "line too short" in message.astext().lower():
            return
        directive = DIRECTIVE.match(literal.astext())
        if not directive:
            yield Block("code", literal.astext())
        elif directive[1].lower() in SWITCHED_OFF:
            self.source.warn(f"A “{directive[1]}” directive was left out: it is never followed or run.")
        else:
            argument, _, body = directive[2].partition("\n")
            if "code" in directive[1]:
                yield Block("code", textwrap.dedent(body))
            else:
                blocks = list(self.parse(textwrap.dedent(body), depth=depth + 1))
                yield from as_definition(f"{directive[1]} {argument}", blocks)

    def cells(self, row: Node, *, depth: int) -> list[Span]:
        in_head = isinstance(row.parent, nodes.thead)
        return [
            Span(
                cell_of(self.children(entry.children, rank=0, depth=depth + 1), header=in_head),
                entry.get("morecols", 0) + 1,
                entry.get("morerows", 0) + 1,
            )
            for entry in row.children
        ]

    def inline(self, node: Node) -> Block:
        for text in node.findall(nodes.Text):
            if not isinstance(text.parent, nodes.problematic):
                self.source.plain.append((f"line {node.line}" if node.line else "", text.astext()))
        return self.source.paragraph(list(_runs(node, Run())))
