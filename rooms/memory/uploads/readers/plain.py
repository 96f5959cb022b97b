"""Plain text, whether wrapped at a margin or written one thought to a line."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from itertools import groupby, pairwise

from rooms.memory.uploads.readers import wording
from rooms.memory.uploads.readers.blocks import Block, Source
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.marks import Run
from rooms.memory.uploads.readers.notes.outline import is_section

UNDERLINE = re.compile(r"([=\-~*_])\1{2,}")
HASHES = re.compile(r"(#{1,6})\s+(.+)")
QUOTE_MARKS = re.compile(r"^\s*(?:>\s?)+")
LABELLED = re.compile(r"[A-Z][\w .'-]{0,30}:\s")
SHORTEST_MARGIN, WIDEST_MARGIN = 50, 100


def read_text(source: Source) -> Iterator[Block]:
    text = text_of(source)
    tally_lines(text, source)
    return plain_blocks(text)


def tally_lines(text: str, source: Source) -> None:
    source.plain += [(f"line {number}", line) for number, line in enumerate(text.split("\n"), start=1) if line]


def typed_blocks(runs: list[Run], source: Source) -> Iterator[Block]:
    """A paragraph's lines stay together, but for a typed list, fields, and a bold line that opens it."""
    lines: list[list[Run]] = [[]]
    for run in runs:
        first, *others = run.text.split("\n")
        lines[-1].append(run.saying(first))
        lines += [[run.saying(other)] for other in others]
    block: Block | None = None
    for line in map(source.paragraph, lines):
        marked = wording.without_marker(line.text)
        is_field = block and wording.FIELD.match(line.text) and wording.FIELD.match(block.text)
        if (
            block
            and line.text
            and not (marked or is_field or (block.bold and not line.bold and not line.text[0].islower()))
        ):
            block.text, block.bold = f"{block.text}\n{line.text}", block.bold and line.bold
            continue
        if block:
            yield block
        block = (
            replace(line, kind="item", text=marked.text, number=marked.number)
            if marked and marked.text != line.text  # A checkbox becomes an item later, at its own depth.
            else line
            if line.text
            else None
        )
    if block:
        yield block


def plain_blocks(text: str) -> Iterator[Block]:
    lines = (line.expandtabs(4).rstrip() for line in text.split("\n"))
    for (filled, quoted), run in groupby(lines, key=lambda line: (bool(line), bool(QUOTE_MARKS.match(line)))):
        if quoted:
            for block in plain_blocks("\n".join(QUOTE_MARKS.sub("", line) for line in run)):
                yield Block("quote", f"{block.number} {block.text}")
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
        started = _heading(text, after.strip())
        marked = wording.without_marker(text)
        if marked and not (mid_sentence and marked.number and block and block.kind == "paragraph"):
            started = started or Block("item", marked.text, level=indent, number=marked.number)
        if (
            not started
            and block
            and block.kind != "heading"
            and not (block.text == before.strip() and is_section(block.text))
        ):
            hangs = block.kind == "item" and indent > block.level
            if hangs or (wrapped and (full or text[0].islower()) and not LABELLED.match(text)) or mid_sentence:
                parts.append(text)
                continue
        if block:
            yield _finished(block, parts)
        # Capitals are plain text's bold.
        block = started or Block("paragraph", text, bold=len(lines) == 1 and text.isupper())
        parts = [block.text]
    if block:
        yield _finished(block, parts)


def _finished(block: Block, parts: list[str]) -> Block:
    unspaced = wording.UNSPACED_SCRIPT.search(parts[0]) and len(parts) < 1_000
    block.text = reduce(wording.join_lines, parts) if unspaced else "\n".join(parts)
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


def _heading(text: str, following: str) -> Block | None:
    if hashes := HASHES.fullmatch(text):
        return Block("heading", hashes[2], level=len(hashes[1]))
    if UNDERLINE.fullmatch(following) and not wording.ends_sentence(text):
        return Block("heading", text, level=1 if following[0] == "=" else 2)
    return None
