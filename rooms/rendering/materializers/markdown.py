"""CommonMark with pipe tables. Only what a parser would take for markup is escaped, so the file reads well raw."""

import re
from collections.abc import Iterator

from rooms.rendering.materializers import layout
from rooms.rendering.materializers.document import Block, Document, Materialized
from rooms.rendering.materializers.text import GAP_LABEL, credit, one_line, printable, spans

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
        source = f"**{_inline(one_line(group.source))}** — " if group.source else ""
        yield source + _inline(one_line(group.credit))
        entries = (": ".join(filter(None, [each.label, _inline(one_line(each.place))])) for each in group.entries)
        yield "\n".join(f"- {entry}" for entry in entries)
    yield _heading(2, layout.LINEAGE_TITLE)
    yield "\n".join(f"- **{name}:** {_inline(one_line(value))}" for name, value in document.lineage.facts())


def _inline(text: str) -> str:
    return "".join(f"<{part}>" if is_link else _INLINE_MARKUP.sub(r"\\\g<0>", part) for part, is_link in spans(text))


def _prose(text: str, mark: str = "") -> str:
    lines = [_BLOCK_MARKUP.sub(r"\1\\", _inline(line.strip())) for line in printable(text).split("\n")]
    return "\\\n".join(filter(None, lines)) + _mark(mark)


def _mark(mark: str) -> str:
    return f" [{_inline(mark)}]" if mark else ""


def _heading(level: int, text: str, mark: str = "") -> str:
    return f"{'#' * level} " + re.sub(r"#$", r"\\#", _inline(one_line(text))) + _mark(mark)


def _list(items: layout.ItemList) -> Iterator[str]:
    for number, item in enumerate(items.items, 1):
        marker = f"{number}. " if items.ordered else "- "
        first, *rest = _prose(item.block.text, credit(item.block)).split("\n")
        yield marker + first
        for line in (*rest, *(line for child in item.children for line in _list(child))):
            yield " " * len(marker) + line


def _table(table: Block) -> str:
    def line(cells: tuple[str, ...], mark: str = "") -> str:
        return "| " + " | ".join(_inline(one_line(cell)).replace("|", "\\|") for cell in cells) + _mark(mark) + " |"

    rule = "|" + " --- |" * len(table.columns)
    return "\n".join([line(table.columns), rule, *(line(row.cells, credit(row)) for row in table.rows)])


def _code(block: Block) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
    return f"{fence}\n{printable(block.text)}\n{fence}\n{_mark(credit(block)).strip()}".rstrip()


def _quoted(text: str) -> str:
    return "> " + text.replace("\n", "\n> ")


_BLOCKS = {
    "heading": lambda block: _heading(block.level + 1, block.text),
    "paragraph": lambda block: _prose(block.text, credit(block)),
    "quote": lambda block: _quoted(_prose(block.text, credit(block))),
    "gap": lambda block: _quoted(f"**{GAP_LABEL}.** {_prose(block.text)}"),
    "table": _table,
    "code": _code,
}
