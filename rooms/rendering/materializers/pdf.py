"""PDF through Typst. People's text reaches the template as JSON strings, and so is never read as markup."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rooms.rendering.materializers import drawing, layout
from rooms.rendering.materializers.document import (
    PAPER_MILLIMETRES,
    Block,
    Document,
    Links,
    Materialized,
    MaterializerError,
)
from rooms.rendering.materializers.text import (
    GAP_LABEL,
    LEFT_TO_RIGHT,
    after_any_script,
    credit,
    is_right_to_left,
    name_characters,
    one_line,
    printable,
    spans,
)

TYPESETTER = Path(__file__).with_name("typesetter.py")
TIME_LIMIT_SECONDS = 900
VOLUME_CHARACTERS = 2_500_000  # of JSON: roughly 500 pages
MOST_ROWS = 1000  # a volume can end after this many rows of a table, or items of a list
TITLE_LINE, SHORT_TITLE_LINE = 32, 52  # characters
TABLE_LINE = 104
STAND_IN = "□"
_LONG_WORD = re.compile(r"[^\s/-]{22,}")

Json = dict[str, Any]


def materialize(document: Document) -> Materialized:
    data = _data(document)
    text = json.dumps(data, ensure_ascii=False)
    missing = "" if text.isascii() else _typeset("missing", "".join(sorted(set(text)))).decode()
    if missing:
        notice = f"No font was available for these characters, which appear as {STAND_IN}: {name_characters(missing)}."
        data = json.loads(text.translate(dict.fromkeys(map(ord, missing), STAND_IN))) | {"notice": notice}
    volumes = [_typeset("pdf", json.dumps(volume)) for volume in _volumes(data)]
    return Materialized(
        volumes[0] if len(volumes) == 1 else _typeset("bind", " ".join(map(bytes.hex, volumes))), missing
    )


def picture_of(svg: str) -> bytes:
    """As PNG, for a format that cannot be relied on to show SVG."""
    return _typeset("png", svg)


def _volumes(data: Json) -> Iterator[Json]:
    """Typst holds every page in memory, so a very long document is set as volumes and bound into one file."""
    volumes: list[list[Json]] = [[]]
    size = 0
    for block in data["blocks"]:
        if size > VOLUME_CHARACTERS and volumes[-1][-1]["kind"] != "heading":
            volumes.append([])
            size = 0
        volumes[-1].append(block)
        size += len(json.dumps(block, ensure_ascii=False))
    for number, blocks in enumerate(volumes, 1):
        yield data | {
            "blocks": blocks,
            "volume": f"Volume {number} of {len(volumes)}" if len(volumes) > 1 else "",
            "has_contents": any(block.get("listed") for block in blocks),
            "drawing": data["drawing"] if number == 1 else "",
            "sources": data["sources"] if number == len(volumes) else [],
        }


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
        "shown_title": _prose(_broken_at_its_colon(document)),
        "subtitle": after_any_script(one_line(document.subtitle)),
        "caution": document.caution,
        "running_title": one_line(" · ".join(document.running_title)),
        "date": document.date,
        "team": one_line(document.team),
        "paper": PAPER_MILLIMETRES[document.paper],
        "compact": document.is_short,
        "tabular": document.is_tabular,
        "title_rtl": is_right_to_left(document.title),
        "drawing": (drawn := drawing.svg_of(document.milestones)),
        "drawing_alt": drawing.description(document.milestones) if drawn else "",
        "logo": list(document.logo),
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


def _broken_at_its_colon(document: Document) -> str:
    title, most = one_line(document.title), TITLE_LINE if document.contents() else SHORT_TITLE_LINE
    return title.replace(": ", ":\n", 1) if len(title) > most else title


def _blocks(part: Block | layout.ItemList, in_contents: bool) -> Iterator[Json]:
    if isinstance(part, layout.ItemList):
        items = _list(part)
        for at in range(0, len(part.items), MOST_ROWS):
            yield items | {"items": items["items"][at : at + MOST_ROWS], "start": at + 1}
    elif part.kind == "table":
        for table in map(_table, layout.fit_to_paper(part)):
            rows = table["rows"]
            yield from (table | {"rows": rows[at : at + MOST_ROWS]} for at in range(0, len(rows), MOST_ROWS))
    elif part.kind == "heading":
        yield _passage(part) | {"level": part.level, "text": _prose(one_line(part.text)), "listed": in_contents}
    elif part.kind == "code":
        lines = printable(part.text).expandtabs(4).split("\n")
        yield {"kind": "code", "lines": [_pieces(line) for line in lines], "mark": credit(part)}
    else:
        yield _passage(part)


def _passage(block: Block) -> Json:
    text = _prose(block.text, block.links)
    return {"kind": block.kind, "text": text, "mark": credit(block), "rtl": is_right_to_left(block.text)}


def _list(items: layout.ItemList) -> Json:
    return {
        "kind": "list",
        "ordered": items.ordered,
        "start": 1,
        "rtl": layout.is_right_to_left(items),
        "items": [
            _passage(item.block)
            | {"label": label, "text": _prose(rest, item.block.links), "children": list(map(_list, item.children))}
            for label, rest, item in items.labelled()
        ],
    }


def _table(table: Block) -> Json:
    is_rtl = layout.is_right_to_left(table)

    def cell_of(text: str, links: Links) -> list[Json]:
        """In a Hebrew or Arabic table, "3 March" would otherwise read "March 3"."""
        return _prose(LEFT_TO_RIGHT * (is_rtl and not is_right_to_left(text)) + text, links)

    return {
        "kind": "table",
        "rtl": is_rtl,
        "shares": layout.column_shares(table, TABLE_LINE),
        "columns": [_prose(name) for name in table.columns],
        "rows": [
            {"cells": [cell_of(cell, row.links) for cell in row.cells], "mark": credit(row)} for row in table.rows
        ],
        "tall": any(len(cell) > 600 or cell.count("\n") > 12 for row in table.rows for cell in row.cells),
    }


def _source(group: layout.SourceGroup) -> Json:
    lines = [[_prose(one_line(line.source)), one_line(line.label)] for line in group.lines]
    is_narrow = all(len(line.source) + len(line.label) <= layout.SOURCE_LINE for line in group.lines)
    return {"credit": one_line(group.credit), "lines": lines, "columns": 2 if is_narrow and len(lines) > 3 else 1}


def _prose(text: str, links: Links = ()) -> list[Json]:
    return [{"link": address, "pieces": _pieces(part.replace("\t", " "))} for part, address in spans(text, links)]


def _pieces(text: str) -> list[str]:
    """Cut inside very long ASCII words, where a line may then break instead of running off the page."""
    words = (match for match in _LONG_WORD.finditer(text) if match.group().isascii())
    cuts = [at for word in words for at in range(word.start() + 8, word.end() - 3, 8)]
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
