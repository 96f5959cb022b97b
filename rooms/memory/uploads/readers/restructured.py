"""reStructuredText. Directives that would read a file or an address, or pass markup through, are switched off."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from docutils import nodes
from docutils.core import publish_doctree

from rooms.memory.uploads.readers.blocks import Block, Source, check_nesting, with_link
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.tables import Row, table_blocks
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
SWITCHED_OFF = {"include", "literalinclude", "raw", "csv-table"}


def read_restructured(source: Source) -> Iterator[Block]:
    return _Walker(source).parse(text_of(source), depth=0)


def _inline(node: Node) -> str:
    if isinstance(node, nodes.Text):
        return node.astext()
    if isinstance(node, nodes.system_message):
        return ""
    if isinstance(node, nodes.image):
        return str(node.get("alt", ""))
    text = "".join(_inline(child) for child in node.children)
    if isinstance(node, nodes.problematic):  # Mostly the roles that Sphinx adds.
        return ROLE.sub(r"\1", text) if ROLE.match(text) else re.sub(r"^`?(.+?)`?_$", r"\1", text, flags=re.DOTALL)
    if isinstance(node, nodes.footnote_reference | nodes.citation_reference):
        return f"[{text}]"
    if isinstance(node, nodes.reference):
        return with_link(text, node.get("refuri", ""))
    return text if isinstance(node, nodes.Inline) else f"{text} "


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
            yield Block("heading", _inline(node[0]), level=rank + 1)
            yield from self.children(node.children[1:], rank=rank + 1, depth=depth)
        elif isinstance(node, nodes.FixedTextElement):
            yield Block("code", node.astext())
        elif isinstance(node, nodes.TextElement | nodes.line_block | nodes.image | nodes.option_list_item):
            yield Block("paragraph", _inline(node))
        elif isinstance(node, nodes.bullet_list | nodes.enumerated_list):
            for item in node.children:
                blocks = list(self.children(item.children, rank=rank, depth=depth + 1))
                yield from as_item(blocks, depth=depth, ordered=isinstance(node, nodes.enumerated_list))
        elif isinstance(node, nodes.definition_list_item | nodes.field | nodes.footnote | nodes.citation):
            body = list(self.children(node.children[1:], rank=rank, depth=depth + 1))
            yield from as_definition(_inline(node[0]), body)
        elif isinstance(node, nodes.tgroup):
            yield from table_blocks(list(_grid(node)), has_header=node.next_node(nodes.thead) is not None or None)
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


def _grid(group: Node) -> Iterator[Row]:
    carried: dict[int, tuple[int, str]] = {}
    for number, row in enumerate(row for part in group.children for row in part.children):
        cells = {column: text for column, (until, text) in carried.items() if until >= number}
        for entry in row.children:
            for repeat in range(entry.get("morecols", 0) + 1):
                column = next(free for free in range(len(cells) + 1) if free not in cells)
                cells[column] = "" if repeat else _inline(entry).strip()
                carried[column] = (number + entry.get("morerows", 0), cells[column])
        yield Row("", [cells[column] for column in sorted(cells)])
