"""Plain text, whether wrapped at a margin or written one thought to a line."""

import re
from collections.abc import Iterator
from functools import reduce
from itertools import groupby, pairwise

from rooms.memory.uploads.readers import wording
from rooms.memory.uploads.readers.blocks import Block, Source
from rooms.memory.uploads.readers.decoding import text_of

UNDERLINE = re.compile(r"([=\-~*_])\1{2,}")
HASHES = re.compile(r"(#{1,6})\s+(.+)")
QUOTE_MARKS = re.compile(r"^\s*(?:>\s?)+")
LABELLED = re.compile(r"[A-Z][\w .'-]{0,30}:\s")
SHORTEST_MARGIN, WIDEST_MARGIN = 50, 100


def read_text(source: Source) -> Iterator[Block]:
    return plain_blocks(text_of(source))


def plain_blocks(text: str) -> Iterator[Block]:
    lines = (line.expandtabs(4).rstrip() for line in text.split("\n"))
    for (filled, quoted), run in groupby(lines, key=lambda line: (bool(line), bool(QUOTE_MARKS.match(line)))):
        if quoted:
            for block in plain_blocks("\n".join(QUOTE_MARKS.sub("", line) for line in run)):
                yield Block("quote", block.text)
        elif filled:
            yield from _blocks_in(list(run))


def _blocks_in(lines: list[str]) -> Iterator[Block]:
    wrapped = is_wrapped(lines)
    margin = max(map(len, lines))
    block: Block | None = None
    parts: list[str] = []
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        text, indent = line.strip(), len(line) - len(line.lstrip())
        if UNDERLINE.fullmatch(text):
            continue
        full = len(before) + len(text.split()[0]) >= min(margin, WIDEST_MARGIN) * 0.85
        mid_sentence = wrapped and full and not wording.ends_sentence(before) and not before.endswith(":")
        started = _heading(text, after.strip(), alone=len(lines) == 1)
        marked = wording.without_marker(text)
        if marked and not (mid_sentence and marked.ordered and block and block.kind == "paragraph"):
            started = started or Block("item", marked.text, level=indent, ordered=marked.ordered)
        if not started and block and block.kind != "heading":
            hangs = block.kind == "item" and indent > block.level
            if hangs or (wrapped and (full or text[0].islower()) and not LABELLED.match(text)) or mid_sentence:
                parts.append(text)
                continue
        if block:
            yield _finished(block, parts)
        block = started or Block("paragraph", text)
        parts = [block.text]
    if block:
        yield _finished(block, parts)


def _finished(block: Block, parts: list[str]) -> Block:
    unspaced = wording.UNSPACED_SCRIPT.search(parts[0]) and len(parts) < 1_000
    block.text = reduce(wording.join_lines, parts) if unspaced else " ".join(parts)
    return block


def is_wrapped(lines: list[str]) -> bool:
    """A sentence that runs over a line's end shows that the line ends are only the margin."""
    if all(LABELLED.match(line.capitalize()) for line in lines):  # A chat log, or a list of fields.
        return False
    for line, following in pairwise(lines):
        if wording.ends_sentence(line) or wording.without_marker(following.strip()):
            continue
        runs_on = following.lstrip()[0].islower() and (len(line) >= 30 or line.lstrip()[0].isupper())
        at_margin = SHORTEST_MARGIN <= len(line) <= WIDEST_MARGIN and wording.ends_sentence(lines[-1])
        if runs_on or (at_margin and not LABELLED.match(following)):
            return True
    return False


def _heading(text: str, following: str, *, alone: bool) -> Block | None:
    if hashes := HASHES.fullmatch(text):
        return Block("heading", hashes[2], level=len(hashes[1]))
    if UNDERLINE.fullmatch(following) and not wording.ends_sentence(text):
        return Block("heading", text, level=1 if following[0] == "=" else 2)
    words = text.split()
    if not alone or len(words) > 8 or not re.fullmatch(r"[^\W\d][^\d:.!?,;]*", text):
        return None
    if text.isupper():
        return Block("heading", text, level=2)
    titled = text[0].isupper() and all(word[0].isupper() or word in {"and", "of", "the", "for", "&"} for word in words)
    return Block("heading", text, level=3) if titled else None
