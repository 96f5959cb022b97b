"""JSON Lines, and JSON files that hold a record or a list of them."""

import json
import re
from collections.abc import Iterator
from typing import Any

from rooms.memory.uploads.readers.blocks import Block, Source, UnreadableFile, check_nesting, check_size
from rooms.memory.uploads.readers.decoding import COLOUR, text_of
from rooms.memory.uploads.readers.limits import NESTING

BETWEEN = re.compile(r"(?:[\s,\x1e]+|(?://|#)[^\n]*)*")
# Numbers stay as they were written: 1.10 may be a version.
DECODER = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str, strict=False)


def read_records(source: Source) -> Iterator[Block]:
    values = list(_values(text_of(source)))
    if len(values) == 1:
        values = _unwrapped(*values[0])
    for count, (locator, value) in enumerate(values, start=1):
        cells = list(_cells(value, "", depth=0))
        check_size(rows=count, columns=0)
        if len(cells) == 1 and cells[0][0] in {"", "text", "content", "note"}:
            yield Block("paragraph", cells[0][1], locator=locator)
        else:
            yield Block("row", cells=[(name or "Value", text) for name, text in cells], locator=locator)


def _values(text: str) -> Iterator[tuple[str, Any]]:
    position, line, counted = 0, 1, 0
    while (gap := BETWEEN.match(text, position)) and gap.end() < len(text):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        try:
            value, position = DECODER.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            raise UnreadableFile(f"The record that starts on line {line} is not valid JSON: {error.msg}.") from None
        except RecursionError:
            check_nesting(NESTING + 1)
        yield f"line {line}", value


def _unwrapped(locator: str, value: Any) -> list[tuple[str, Any]]:
    """A lone list, or an object around one list of objects, is a file of records."""
    if isinstance(value, list):
        return [(f"record {number}", record) for number, record in enumerate(value, start=1)]
    if isinstance(value, dict):
        lists = [key for key, inner in value.items() if isinstance(inner, list) and inner and type(inner[0]) is dict]
        if len(lists) == 1:
            rest = {key: inner for key, inner in value.items() if key != lists[0]}
            return [(locator, rest), *((f"{lists[0]}, {at}", record) for at, record in _unwrapped("", value[lists[0]]))]
    return [(locator, value)]


def _cells(value: Any, name: str, *, depth: int) -> Iterator[tuple[str, str]]:
    check_nesting(depth)
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _cells(inner, f"{name}.{key}" if name else key, depth=depth + 1)
    elif isinstance(value, list) and any(isinstance(inner, dict | list) for inner in value):
        for number, inner in enumerate(value, start=1):
            yield from _cells(inner, f"{name} {number}".strip(), depth=depth + 1)
    elif isinstance(value, list):
        yield name, ", ".join(_scalar(inner) for inner in value if inner is not None)
    elif value is not None:
        yield name, COLOUR.sub("", _scalar(value))


def _scalar(value: str | bool) -> str:
    return value if isinstance(value, str) else json.dumps(value)
