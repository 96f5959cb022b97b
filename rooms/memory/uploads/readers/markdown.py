"""Markdown, by way of the HTML that it stands for."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from lxml.html.defs import tags as html4_tags
from markdown_it import MarkdownIt
from markdown_it.token import Token

from loomworks.language.words import STOP_WORDS
from rooms.memory.uploads.readers import limits, wording
from rooms.memory.uploads.readers.blocks import Block, Source, check_nesting
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.notes.outline import is_section
from rooms.memory.uploads.readers.obsidian import plain_markdown
from rooms.memory.uploads.readers.plain import is_wrapped, tally_lines
from rooms.memory.uploads.readers.webpage import BLOCKS, SKIPPED, html_blocks

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\s*[\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
STYLING = frozenset({"cssclass", "cssclasses"})
FOOTNOTE = re.compile(r"^\[\^([^\]\n]+)\]:", re.MULTILINE)
TAG = re.compile(r"</?([A-Za-z][\w-]*)[^<>]*>")
BOLD_LINE = re.compile(r"(\*\*|__)[^*\n]+\1:? *\n")
# What a page does not show as words: comments, tags, entities, addresses, markers and the name of a code's language.
MARKUP = re.compile(
    r"<!--.{0,20000}?-->|<[^<>]{1,2000}>|&#?\w+;|\]\((?:[^()]|\([^()]*\)){0,2000}\)|\]\[[^\]\n]{0,200}\]|\[[xX]\]"
    r"|^ {0,3}\[[^\]^\n]{1,200}\]:[^\n]*|(?:```|~~~)[^\n]*|^[ \t>]{0,80}\d+[.)]",
    re.DOTALL | re.MULTILINE,
)
KNOWN_TAGS = {
    *html4_tags,
    *BLOCKS,
    "mark",
    "picture",
    "source",
    "math",
    "mi",
    "mn",
    "mo",
    "mrow",
    "mfrac",
    "msup",
    "msub",
}
# In the middle of a sentence these are being talked about, and would swallow the words after them.
SWALLOWING = SKIPPED | {"textarea", "xmp", "plaintext", "noframes"}
# A list level takes two of the parser's levels, and past its limit the parser drops text silently.
PARSER_NESTING = 2 * limits.NESTING + 10


def _raw_html(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    """Keep a placeholder such as <name> as text."""
    known = KNOWN_TAGS - SWALLOWING if tokens[index].type == "html_inline" else KNOWN_TAGS
    return TAG.sub(lambda tag: tag[0] if tag[1].lower() in known else html.escape(tag[0]), tokens[index].content)


PARSER = MarkdownIt("commonmark", {"maxNesting": PARSER_NESTING}).enable(["table", "strikethrough"])
PARSER.add_render_rule("html_inline", _raw_html)
PARSER.add_render_rule("html_block", _raw_html)


def _separate_lines(paragraph: Token) -> None:
    """Markdown would join lines that their writer meant to stand apart: jottings, fields, a title over its text."""
    children = paragraph.children or []
    breaks = [child for child in children if child.type in {"softbreak", "hardbreak"}]
    if not breaks:
        return
    shown = "".join("\n" if child.type.endswith("break") else child.content.replace("\n", " ") for child in children)
    lines = [line.strip() for line in shown.split("\n")]
    is_outer = paragraph.level == 1
    are_jottings = (
        is_outer
        and all(lines)
        and not any(map(wording.ends_sentence, lines))
        and not lines[-1].endswith(":")
        and not is_wrapped(lines)
    )
    for index, (line, following) in enumerate(pairwise(lines)):
        is_title = (
            index == 0
            and following[:1].isupper()
            and (BOLD_LINE.match(paragraph.content) or is_section(line) or _is_short_of(line, following))
        )
        is_field = is_outer and wording.FIELD.match(following) and wording.FIELD.match(lines[0])
        if are_jottings or is_title or is_field or wording.CHECKBOX.match(following):
            breaks[index].type, breaks[index].content = "html_inline", "<br><br>"


def _is_short_of(line: str, following: str) -> bool:
    """Whether a line stops so far short of the next that no margin broke it."""
    words = line.split()
    return (
        0 < len(words) <= 10
        and line[-1].isalnum()
        and words[-1] not in STOP_WORDS
        and len(following) > max(100, 2 * len(line))
    )


def _front_matter(text: str) -> Iterator[Block]:
    fields = [entry.strip().partition(":") for entry in re.split(r"\n(?=[\w-]+:)", text)]
    for name, _, value in sorted(fields, key=lambda field: field[0].lower() != "title"):
        listed = re.fullmatch(r"\s*\[([^\[\]]*)\]\s*", value)
        items = listed[1].split(",") if listed else re.split(r"\n\s*- ", value)
        value = ", ".join(filter(None, (item.strip(" \n\"'") for item in items)))
        if value and name.lower() not in STYLING:
            yield Block("heading", value) if name.lower() == "title" else Block("paragraph", f"{name}: {value}")


def read_markdown(source: Source) -> Iterator[Block]:
    text = plain_markdown(text_of(source))
    lines_before = 0
    if front := FRONT_MATTER.match(text):
        text, lines_before = text[front.end() :], front[0].count("\n")
        yield from _front_matter(front[1])
    tokens = PARSER.parse(FOOTNOTE.sub(r"\n\\[^\1]:", text))
    check_nesting(max((token.level for token in tokens), default=0) // 2)
    for token in tokens:
        if token.type == "inline":
            _separate_lines(token)
    yield from html_blocks(PARSER.renderer.render(tokens, PARSER.options, {}), source, tallied=False)
    words = MARKUP.sub(lambda markup: "\n" * markup[0].count("\n") or " ", text)
    tally_lines("\n" * lines_before + words, source)
