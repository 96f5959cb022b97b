"""Give each block what it needs to stand alone: its heading path, its list's lead-in, its column names."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any

from rooms.memory.uploads.readers import limits, wording
from rooms.memory.uploads.readers.blocks import Block, Passage, UnreadableFile, check_nesting

END = Block("heading", level=-1_000)


def passages_from(blocks: Iterable[Block]) -> list[Passage]:
    builder = _Builder()
    for block, following in pairwise(chain(_tidied(blocks), [END])):
        builder.add(block, following)
    return builder.passages


def check_passages(count: int) -> None:
    if count > limits.PASSAGES:
        raise UnreadableFile(f"It would make more than {limits.PASSAGES:,} notes. Split it into smaller files.")


def _tidied(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if block.kind == "row":
            cells = [(wording.tidy(name), wording.tidy(value)) for name, value in block.cells]
            if filled := [(name, value) for name, value in cells if value]:
                yield replace(block, cells=filled)
            continue
        text = wording.clean(block.text).strip("\n").rstrip() if block.kind == "code" else wording.tidy(block.text)
        if wording.has_words(text):
            too_long = block.kind == "heading" and len(text) > limits.LABEL_CHARACTERS
            yield replace(block, text=text, kind="paragraph" if too_long else block.kind)


class _Builder:
    def __init__(self) -> None:
        self.passages: list[Passage] = []
        self.headings: list[Block] = []
        self.lead_in = ""
        self.ordered = False
        self.parents: list[tuple[int, str]] = []  # The open list items: depth in the file, and whole text.

    def add(self, block: Block, following: Block) -> None:
        if block.kind == "item":
            self.item(block)
            return
        if block.kind != "code" or following.kind != "item":  # A list of steps goes on after a step's code.
            self.lead_in, self.parents = "", []
        if block.kind == "heading":
            self.heading(block, following)
        elif block.kind == "row":
            self.row(block)
        elif block.kind == "paragraph":
            self.paragraph(block, following)
        else:
            limit = limits.NOTE_CHARACTERS if block.kind == "code" else limits.PARAGRAPH_CHARACTERS
            for piece in wording.pieces(block.text, limit):
                self.emit(piece, block, {"form": block.kind})

    def heading(self, block: Block, following: Block) -> None:
        self.headings = [heading for heading in self.headings if heading.level < block.level]
        if following.kind == "heading" and following.level <= block.level:
            # No note would carry this heading, so its words would be lost.
            self.emit(block.text, block, {})
        else:
            self.headings.append(block)

    def paragraph(self, block: Block, following: Block) -> None:
        text = block.text
        introduces = text.endswith((":", "：")) or (
            len(text) < 80 and ":" not in text and not wording.ends_sentence(text)
        )
        if following.kind == "item" and introduces:
            start = 0 if len(text) <= limits.LEAD_IN_CHARACTERS else wording.last_sentence_start(text)
            if len(text) - start <= 2 * limits.LEAD_IN_CHARACTERS:
                text, self.lead_in = text[:start].rstrip(), _as_lead_in(text[start:])
        for piece in wording.pieces(text, limits.PARAGRAPH_CHARACTERS):
            self.emit(piece, block, {})

    def item(self, block: Block) -> None:
        if self.parents and block.level <= self.parents[0][0] and block.ordered != self.ordered:
            self.lead_in = ""  # Another list has begun.
        self.parents = [parent for parent in self.parents if parent[0] < block.level]
        check_nesting(len(self.parents))
        if not self.parents:
            self.ordered = block.ordered
        lead_in = _as_lead_in(_ending(self.parents[-1][1])) if self.parents else self.lead_in
        layout = {"form": "item", "lead_in": len(lead_in), "ordered": block.ordered, "depth": len(self.parents)}
        for piece in wording.pieces(block.text, limits.PARAGRAPH_CHARACTERS):
            self.emit(lead_in + piece, block, dict(layout))
        self.parents.append((block.level, lead_in + block.text))

    def row(self, block: Block) -> None:
        text = ""
        offsets: list[list[int]] = []
        for name, whole in block.cells:
            name = name.rstrip(":： ")
            if len(name) > limits.LEAD_IN_CHARACTERS:
                name, whole = "Text", f"{name}: {whole}"
            for value in wording.pieces(whole, limits.NOTE_CHARACTERS):
                if text and len(text) + len(value) > limits.NOTE_CHARACTERS:
                    self.emit(text, block, {"form": "row", "cells": offsets})
                    text, offsets = "", []
                start = len(text) + 2 if text else 0
                text += f"{'; ' if text else ''}{name}: {value}"
                offsets.append([start, start + len(name), len(text) - len(value), len(text)])
        self.emit(text, block, {"form": "row", "cells": offsets})

    def emit(self, text: str, block: Block, layout: dict[str, Any]) -> None:
        if not text.strip():
            return
        check_passages(len(self.passages) + 1)
        self.passages.append(
            Passage(
                text=text,
                heading=[heading.text for heading in self.headings],
                locator=wording.tidy(block.locator)[: limits.LABEL_CHARACTERS],
                layout=layout,
                normative_force="informative" if block.kind == "code" else wording.normative_force(text),
            )
        )


def _as_lead_in(text: str) -> str:
    return f"{text} " if text.endswith((":", "：", ",", ";")) or wording.ends_sentence(text) else f"{text}: "


def _ending(text: str) -> str:
    """Enough of a parent item for its children to make sense. The parent's own note has the rest."""
    if len(text) <= limits.LEAD_IN_CHARACTERS:
        return text
    tail = text[-limits.LEAD_IN_CHARACTERS :]
    start = wording.last_sentence_start(tail)
    return tail[start:] if start else "…" + tail.split(" ", 1)[-1]
