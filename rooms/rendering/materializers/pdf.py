"""PDF through Typst. People's text reaches the template as JSON strings, and so is never read as markup."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rooms.rendering.materializers import layout
from rooms.rendering.materializers.document import Block, Document, Materialized, MaterializerError
from rooms.rendering.materializers.text import (
    GAP_LABEL,
    citation,
    credit,
    is_right_to_left,
    name_characters,
    one_line,
    printable,
    spans,
)

TYPESETTER = Path(__file__).with_name("typesetter.py")
TIME_LIMIT_SECONDS = 900
STAND_IN = "□"
_LONG_WORD = re.compile(r"[^\s/]{22,}")

Json = dict[str, Any]


def materialize(document: Document) -> Materialized:
    data = json.dumps(_data(document), ensure_ascii=False)
    missing = "" if data.isascii() else _typeset("missing", "".join(sorted(set(data)))).decode()
    if missing:
        notice = f"No font was available for these characters, which appear as {STAND_IN}: {name_characters(missing)}."
        shown = json.loads(data.translate(dict.fromkeys(map(ord, missing), STAND_IN)))
        data = json.dumps(shown | {"notice": notice}, ensure_ascii=False)
    return Materialized(_typeset("pdf", data), missing)


def _typeset(command: str, given: str) -> bytes:
    """Typst runs in a process of its own: its memory goes back to the system, and a crash spares the worker."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", TYPESETTER, command],
            input=given.encode(),
            capture_output=True,
            timeout=TIME_LIMIT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise MaterializerError(f"The PDF was not finished after {TIME_LIMIT_SECONDS // 60} minutes.") from None
    if done.returncode:
        last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise MaterializerError(f"The PDF could not be typeset: {last_words or 'the typesetter was stopped'}.")
    return done.stdout


def _data(document: Document) -> Json:
    contents = {at for at, _ in document.contents()}
    return {
        "title": one_line(document.title),
        "shown_title": _prose(one_line(document.title)),
        "subtitle": one_line(document.subtitle),
        "date": document.date,
        "team": one_line(document.team),
        "logo": list(document.logo),
        "has_contents": bool(contents),
        "blocks": [each for at, part in layout.arrange(document.blocks) for each in _blocks(part, at in contents)],
        "sources": [_source(group) for group in layout.source_groups(document.cited)],
        "lineage": [[name, _prose(one_line(value))] for name, value in document.lineage.facts()],
        "words": {
            "gap": GAP_LABEL,
            "sources": layout.SOURCES_TITLE,
            "introduction": layout.SOURCES_INTRODUCTION,
            "lineage": layout.LINEAGE_TITLE,
        },
        "notice": "",
    }


def _blocks(part: Block | layout.ItemList, in_contents: bool) -> Iterator[Json]:
    if isinstance(part, layout.ItemList):
        yield _list(part)
    elif part.kind == "table":
        yield from map(_table, layout.fit_to_paper(part))
    elif part.kind == "heading":
        yield {"kind": "heading", "level": part.level, "text": _prose(one_line(part.text)), "listed": in_contents}
    elif part.kind == "code":
        lines = printable(part.text).expandtabs(4).split("\n")
        yield {"kind": "code", "lines": [_pieces(line) for line in lines], "mark": credit(part)}
    else:
        yield _passage(part)


def _passage(block: Block) -> Json:
    return {"kind": block.kind, "text": _prose(block.text), "mark": credit(block), "rtl": is_right_to_left(block.text)}


def _list(items: layout.ItemList) -> Json:
    return {
        "kind": "list",
        "ordered": items.ordered,
        "items": [_passage(item.block) | {"children": list(map(_list, item.children))} for item in items.items],
    }


def _table(table: Block) -> Json:
    return {
        "kind": "table",
        "shares": layout.column_shares(table),
        "columns": [_prose(name) for name in table.columns],
        "rows": [{"cells": [_prose(cell) for cell in row.cells], "mark": citation(row.notes)} for row in table.rows],
        "tall": any(len(cell) > 600 or cell.count("\n") > 12 for row in table.rows for cell in row.cells),
    }


def _source(group: layout.SourceGroup) -> Json:
    entries = [[entry.label, _prose(one_line(entry.place))] for entry in group.entries]
    return {"name": _prose(one_line(group.source)), "credit": one_line(group.credit), "entries": entries}


def _prose(text: str) -> list[Json]:
    return [{"link": is_link, "pieces": _pieces(part.replace("\t", " "))} for part, is_link in spans(text)]


def _pieces(text: str) -> list[str]:
    """Cut inside very long ASCII words, where a line may then break instead of running off the page."""
    words = (match for match in _LONG_WORD.finditer(text) if match.group().isascii())
    cuts = [at for word in words for at in range(word.start() + 8, word.end() - 3, 8)]
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
