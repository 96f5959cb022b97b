"""Give each block what it needs to stand alone: its heading path, its list's lead-in, its column names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import Any

from loomworks.language.obligation import force_of
from rooms.memory.uploads.readers import limits, marks, wording
from rooms.memory.uploads.readers.blocks import Block, Passage, Source, UnreadableFile, check_nesting
from rooms.memory.uploads.readers.notes.outline import is_label, is_section

END = Block("end", level=-1_000)
CLAUSE = re.compile(r"\w+(?:\.\w+)+\.?|.*\s.*")  # "2.1" or "Article 4", which no list would number by itself.
ADDRESS = re.compile(r" \(((?:https?://|[^\s()@]+@)(?:[^\s()]|\([^\s()]*\))+)\)")


def passages_from(blocks: Iterable[Block], source: Source) -> list[Passage]:
    blocks = list(blocks)  # The links are known once the reader has finished.
    builder = _Builder(source)
    for block, following in pairwise(chain(blocks, [END, END])):
        builder.add(block, following)
    return builder.passages


def check_passages(count: int) -> None:
    if count > limits.PASSAGES:
        raise UnreadableFile(f"It would make more than {limits.PASSAGES:,} notes. Split it into smaller files.")


class _Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.labels: dict[str, list[str]] = defaultdict(list)
        for label, address in sorted(source.links, key=lambda link: -len(link[0])):
            self.labels[address].append(wording.tidy(label))
        self.passages: list[Passage] = []
        self.headings: list[tuple[Block, int]] = []  # Each with the count of notes before it.
        self.lead_in = ""
        self.ordered = False
        self.parents: list[tuple[int, str]] = []  # The open list items: depth in the file, and whole text.

    def add(self, block: Block, following: Block) -> None:
        if block.kind == "item":
            self.item(block, following)
            return
        if block.kind != "code" or following.kind != "item":  # A list of steps goes on after a step's code.
            self.lead_in, self.parents = "", []
        if block.kind in {"heading", "end"}:
            self.close(min(block.level, self.sibling_rank(block)))
            if block.kind == "heading":
                self.headings.append((block, len(self.passages)))
        elif block.kind == "row":
            self.row(block)
        elif block.kind == "paragraph":
            self.paragraph(block, following)
        else:
            limit = limits.NOTE_CHARACTERS if block.kind == "code" else limits.PARAGRAPH_CHARACTERS
            for piece in wording.pieces(block.text, limit):
                self.emit(piece, block, {"form": block.kind})

    def sibling_rank(self, block: Block) -> int:
        """Typed labels such as "Decisions" and "Actions:" follow each other, whichever of them is in bold."""
        labels = [block, *(heading for heading, _ in self.headings[-1:])]
        return labels[-1].level if all(each.bold and is_section(each.text) for each in labels) else block.level

    def close(self, rank: int) -> None:
        """A heading that no note carries becomes one, unless it is only the label of an empty section."""
        while self.headings and self.headings[-1][0].level >= rank:
            heading, before = self.headings.pop()
            if len(self.passages) > before:
                continue
            if is_section(heading.text):
                self.source.left_out.append(heading.text)
            else:
                self.emit(heading.text, heading, {})

    def paragraph(self, block: Block, following: Block) -> None:
        text = block.text
        if following.kind == "item" and text.endswith((":", "：")) and not block.speaker:
            start = 0 if len(text) <= limits.LEAD_IN_CHARACTERS else wording.last_sentence_start(text)
            if len(text) - start <= 2 * limits.LEAD_IN_CHARACTERS:
                text, self.lead_in = text[:start].rstrip(), _as_lead_in(text[start:])
        for piece in wording.pieces(text, limits.PARAGRAPH_CHARACTERS):
            if block.speaker:
                speaker = wording.tidy(block.speaker)[: limits.LABEL_CHARACTERS]
                self.emit(f"{speaker}: {piece}", block, {"speaker": [0, len(speaker)]})
            elif len(piece) <= limits.LABEL_CHARACTERS and (name := wording.FIELD.match(piece)):
                self.emit(piece, block, {"field": [0, name.end(1), name.end(), len(piece)]})
            else:
                self.emit(piece, block, {})

    def item(self, block: Block, following: Block) -> None:
        is_clause = bool(CLAUSE.fullmatch(block.number))
        text, ordered = f"{block.number} {block.text}" if is_clause else block.text, bool(block.number)
        if self.parents and block.level <= self.parents[0][0] and ordered != self.ordered:
            self.lead_in = ""  # Another list has begun.
        self.parents = [parent for parent in self.parents if parent[0] < block.level]
        check_nesting(len(self.parents))
        if not self.parents:
            self.ordered = ordered
        lead_in = _as_lead_in(_ending(self.parents[-1][1])) if self.parents else self.lead_in
        layout = {
            "form": "item",
            "lead_in": len(lead_in),
            "ordered": ordered and not is_clause,
            "depth": len(self.parents),
        }
        if (number := block.number.strip("().")).isdecimal() and len(number) < 9:
            layout["number"] = int(number)
        if text.startswith((marks.TICKED, marks.UNTICKED)):
            layout["checked"] = text.startswith(marks.TICKED)
        if following.kind == "item" and following.level > block.level and _only_leads_in(block):
            self.source.left_out.append(block.number)
        else:
            place = f"item {block.number.rstrip('.')}" if block.number else ""
            for piece in wording.pieces(text, limits.PARAGRAPH_CHARACTERS):
                self.emit(lead_in + piece, block, dict(layout), place)
        self.parents.append((block.level, lead_in + text))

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
                text += f"{'; ' if text else ''}{f'{name}: ' if name else ''}{value}"
                offsets.append([start, start + len(name), len(text) - len(value), len(text)])
        self.emit(text, block, {"form": "row", "cells": offsets})

    def emit(self, text: str, block: Block, layout: dict[str, Any], place: str = "") -> None:
        if not text.strip():
            return
        check_passages(len(self.passages) + 1)
        if self.labels and block.kind != "code" and (links := self.links_in(text)):
            layout["links"] = links
        self.passages.append(
            Passage(
                text=text,
                heading=[heading.text for heading, _ in self.headings],
                locator=wording.tidy(", ".join(filter(None, [block.locator, place])))[: limits.LABEL_CHARACTERS],
                layout=layout,
                normative_force="informative" if block.kind == "code" else force_of(text),
            )
        )

    def links_in(self, text: str) -> list[list[int]]:
        links = []
        for found in ADDRESS.finditer(text):
            labels = self.labels.get(found[1], [])
            if label := next((label for label in labels if text.endswith(label, 0, found.start())), ""):
                links.append([found.start() - len(label), found.start(), *found.span(1)])
        return links


def _only_leads_in(parent: Block) -> bool:
    """Such as "Kitchen", which says nothing by itself. Its children carry its words."""
    is_brief = parent.text.endswith(":") and len(parent.text.split()) <= 4 and parent.text[0].isalpha()
    return is_brief or is_label(parent.text)


def _as_lead_in(text: str) -> str:
    return f"{text} " if text.endswith((":", "：", ",", ";")) or wording.ends_sentence(text) else f"{text}: "


def _ending(text: str) -> str:
    """Enough of a parent item for its children to make sense. The parent's own note has the rest."""
    if len(text) <= limits.LEAD_IN_CHARACTERS:
        return text
    tail = text[-limits.LEAD_IN_CHARACTERS :]
    start = wording.last_sentence_start(tail)
    return tail[start:] if start else "…" + tail.split(" ", 1)[-1]
