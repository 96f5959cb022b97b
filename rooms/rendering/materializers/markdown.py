"""CommonMark with pipe tables. Only what a parser would take for markup is escaped, so the file reads well raw."""

import re
from collections.abc import Iterator

from rooms.rendering.materializers import layout
from rooms.rendering.materializers.document import Block, Document, Links, Materialized
from rooms.rendering.materializers.text import (
    GAP_LABEL,
    LEFT_TO_RIGHT,
    credit,
    is_right_to_left,
    one_line,
    printable,
    spans,
)

_INLINE_MARKUP = re.compile(r"[\\`*\[\]<~]|\$(?=[^\s$][^$]*(?<=\S)\$)|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_MARKUP = re.compile(r"^(\d{1,9}(?=[.)](?:\s|$))|(?=[>|]|#{1,6}(?:\s|$)|[-+](?:\s|$)|[-=:][-=:|\s]*$))")


def materialize(document: Document) -> Materialized:
    return Materialized(("\n\n".join(_parts(document)) + "\n").encode())


def _parts(document: Document) -> Iterator[str]:
    yield _heading(1, document.title)
    yield _prose(" · ".join(one_line(part) for part in (document.team, document.subtitle, document.date) if part))
    if document.caution:
        yield f"**{document.caution}**"
    for _, part in layout.arrange(document.blocks):
        yield "\n".join(_list(part)) if isinstance(part, layout.ItemList) else _BLOCKS[part.kind](part)
    if document.cited:
        yield _heading(2, layout.SOURCES_TITLE)
        yield layout.SOURCES_INTRODUCTION
    for group in layout.source_groups(document.cited):
        yield _inline(one_line(group.credit))
        yield "\n".join(f"- {_prose(one_line(f'{each.source}: {each.label}'))}" for each in group.lines)
    yield _heading(2, layout.LINEAGE_TITLE)
    yield "\n".join(f"- **{name}:** {_inline(one_line(value))}" for name, value in document.lineage.facts())


def _inline(text: str, links: Links = ()) -> str:
    written = ""
    for part, address in spans(text, links):
        escaped = _INLINE_MARKUP.sub(r"\\\g<0>", part)
        # After an exclamation mark, a link would be an image.
        if address and written.endswith("!"):
            written = written[:-1] + "\\!"
        written += f"[{escaped}](<{address}>)" if address else escaped
    return written


def _prose(text: str, mark: str = "", links: Links = ()) -> str:
    lines = [_BLOCK_MARKUP.sub(r"\1\\", _inline(line.strip(), links)) for line in printable(text).split("\n")]
    return "\\\n".join(filter(None, lines)) + _mark(LEFT_TO_RIGHT + mark if mark and is_right_to_left(text) else mark)


def _mark(mark: str) -> str:
    return f" [{_inline(mark)}]" if mark else ""


def _heading(level: int, text: str, mark: str = "") -> str:
    return f"{'#' * level} " + re.sub(r"#$", r"\\#", _inline(one_line(text))) + _mark(mark)


def _list(items: layout.ItemList) -> Iterator[str]:
    for number, item in enumerate(items.items, 1):
        marker = f"{number}. " if items.ordered else "- "
        first, *rest = _prose(item.block.text, credit(item.block), item.block.links).split("\n")
        yield marker + first
        for line in (*rest, *(line for child in item.children for line in _list(child))):
            yield " " * len(marker) + line


def _table(table: Block) -> str:
    def line(cells: tuple[str, ...], mark: str = "", links: Links = ()) -> str:
        mark = LEFT_TO_RIGHT + mark if mark and is_right_to_left(cells[-1]) else mark
        return (
            "| " + " | ".join(_inline(one_line(cell), links).replace("|", "\\|") for cell in cells) + _mark(mark) + " |"
        )

    rule = "|" + " --- |" * len(table.columns)
    return "\n".join([line(table.columns), rule, *(line(row.cells, credit(row), row.links) for row in table.rows)])


def _code(block: Block) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
    return f"{fence}\n{printable(block.text)}\n{fence}\n{_mark(credit(block)).strip()}".rstrip()


def _quoted(text: str) -> str:
    return "> " + text.replace("\n", "\n> ")


_BLOCKS = {
    "heading": lambda block: _heading(block.level + 1, block.text),
    "paragraph": lambda block: _prose(block.text, credit(block), block.links),
    "quote": lambda block: _quoted(_prose(block.text, credit(block), block.links)),
    "gap": lambda block: _quoted(f"**{GAP_LABEL}.** {_prose(block.text)}"),
    "table": _table,
    "code": _code,
}
