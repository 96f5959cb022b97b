"""Reading other products' memory files. Pure: bytes in, memories out, and any fault names its place."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

MEM0_DEFAULT_LIMIT = 20


class MalformedImport(ValueError):
    pass


@dataclass(frozen=True)
class ForeignMemory:
    content: str
    locator: str
    author: str = ""
    heading: tuple[str, ...] = ()


@dataclass(frozen=True)
class Format:
    label: str
    read: Callable[[str], Iterator[ForeignMemory]]


def read_memories(data: bytes, format_key: str = "") -> tuple[str, list[ForeignMemory]]:
    """The format (told from the content when none is given) and every memory in the file, or nothing at all."""
    try:
        # A shell's redirection on Windows writes UTF-16; the standard library's JSON reader knows the signs.
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise MalformedImport("The file is not JSON text. If it is an archive, unpack it first.") from error
    if not text.strip():
        raise MalformedImport("The file is empty.")
    format_key = format_key or _guess_format(text)
    memories = list(FORMATS[format_key].read(text))
    if not memories:
        raise MalformedImport("The file holds no memories.")
    return format_key, memories


def shortfall(data: bytes) -> str:
    """Why a mem0 export looks like only a part of the memory, if it does."""
    export = json.loads(data)
    if not isinstance(export, dict) or not isinstance(export.get("results"), list):
        return ""
    here, total = len(export["results"]), export.get("count")
    if isinstance(total, int) and total > here:
        return f"This export is partial: it holds {here:,} of {total:,} memories. Bring in its other pages too."
    if export.get("next"):
        return "This export is partial: it names a next page. Bring in its other pages too."
    if total is None and here == MEM0_DEFAULT_LIMIT:
        return f"This export may be partial: mem0's get_all() stops at {here} memories unless top_k is raised."
    return ""


def _guess_format(text: str) -> str:
    try:
        first = json.loads(text.lstrip().split("\n", 1)[0])
    except (ValueError, RecursionError):
        return "mem0"
    return "mcp_memory" if isinstance(first, dict) and first.get("type") in ("entity", "relation") else "mem0"


def _read_mem0(text: str) -> Iterator[ForeignMemory]:
    """What `get_all()` returns, as a list or under "results"; and OpenMemory's memories.json."""
    items = _parse(text, "The file")
    if isinstance(items, dict):
        items = items.get("results", items.get("memories"))
    if not isinstance(items, list):
        raise MalformedImport('A mem0 export is a list of memories, alone or under "results" or "memories".')
    for number, item in enumerate(items, 1):
        place = f"Memory {number}"
        if not isinstance(item, dict):
            raise MalformedImport(f"{place} is not an object.")
        if item.get("state") == "deleted":
            continue
        details = [f"memory {number}"]
        if isinstance(item.get("created_at"), str):
            details.append(item["created_at"][:10])
        if isinstance(item.get("metadata"), dict):
            details += [f"{key}: {value}" for key, value in item["metadata"].items() if value not in (None, "")]
        yield ForeignMemory(
            content=_text(item, "content" if "content" in item and "memory" not in item else "memory", place),
            locator=", ".join(details),
            author=item["agent_id"] if isinstance(item.get("agent_id"), str) else "",
            heading=(f"About {item['user_id'][:200]}",) if isinstance(item.get("user_id"), str) else (),
        )


def _read_graph(text: str) -> Iterator[ForeignMemory]:
    """One entity or relation a line. An observation means nothing without its entity, so it carries the name."""
    # Not splitlines(): JSON may hold U+2028 unescaped.
    for number, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        place, locator = f"Line {number}", f"line {number}"
        item = _parse(line, place)
        kind = item.get("type") if isinstance(item, dict) else None
        if kind == "relation":
            subject, verb, target = (_text(item, key, place) for key in ("from", "relationType", "to"))
            yield ForeignMemory(f"{subject} {verb.replace('_', ' ')} {target}", locator, heading=("Relations",))
        elif kind == "entity":
            name, observations = _text(item, "name", place), item.get("observations", [])
            if not isinstance(observations, list) or not all(isinstance(fact, str) for fact in observations):
                raise MalformedImport(f'{place}: "observations" must be a list of texts.')
            title = f"{name} ({_text(item, 'entityType', place)})" if item.get("entityType") else name
            facts = [f"{name}: {fact.strip()}" for fact in observations if fact.strip()]
            yield from (ForeignMemory(fact, locator, heading=(title,)) for fact in facts or [title])
        else:
            raise MalformedImport(f'{place} has no "type" of "entity" or "relation".')


def _parse(text: str, place: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        where = f"line {error.lineno}, column {error.colno}" if "\n" in text else f"column {error.colno}"
        raise MalformedImport(f"{place} is not valid JSON ({where}).") from error
    except (ValueError, RecursionError) as error:
        raise MalformedImport(f"{place} is nested too deeply, or holds a number too long to read.") from error


def _text(item: dict[str, Any], key: str, place: str) -> str:
    value = item.get(key)
    if not isinstance(value, str) or not value.strip():
        raise MalformedImport(f'{place} has no text in "{key}".')
    return value.strip()


FORMATS = {
    "mem0": Format("mem0", _read_mem0),
    "mcp_memory": Format("MCP memory server", _read_graph),
}
