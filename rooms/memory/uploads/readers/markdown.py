"""Markdown, by way of the HTML that it stands for."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any

from lxml.html.defs import tags as html4_tags
from markdown_it import MarkdownIt
from markdown_it.token import Token

from rooms.memory.uploads.readers import limits
from rooms.memory.uploads.readers.blocks import Block, Source, check_nesting
from rooms.memory.uploads.readers.decoding import text_of
from rooms.memory.uploads.readers.plain import is_wrapped
from rooms.memory.uploads.readers.webpage import BLOCKS, SKIPPED, html_blocks
from rooms.memory.uploads.readers.wording import ends_sentence

FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(\s*[\w-]+:.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|$)", re.DOTALL)
FOOTNOTE = re.compile(r"^\[\^([^\]\n]+)\]:", re.MULTILINE)
TAG = re.compile(r"</?([A-Za-z][\w-]*)[^<>]*>")
KNOWN_TAGS = {*html4_tags, *BLOCKS, "mark", "picture", "source"}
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


def _separate_jottings(paragraph: Token) -> None:
    """Lines with no full stops that do not run on are separate thoughts, though Markdown would join them."""
    lines = [line.strip() for line in paragraph.content.split("\n")]
    if len(lines) > 1 and all(lines) and not any(map(ends_sentence, lines)) and not lines[-1].endswith(":"):
        for child in (paragraph.children or []) if not is_wrapped(lines) else []:
            if child.type in {"softbreak", "hardbreak"}:
                child.type, child.content = "html_inline", "<br><br>"


def read_markdown(source: Source) -> Iterator[Block]:
    text = text_of(source)
    if front := FRONT_MATTER.match(text):
        text = text[front.end() :]
        for entry in re.split(r"\n(?=[\w-]+:)", front[1]):
            name, _, value = entry.strip().partition(":")
            is_title = name == "title"
            yield Block("heading", value.strip(" \"'")) if is_title else Block("paragraph", entry)
    tokens = PARSER.parse(FOOTNOTE.sub(r"\n\\[^\1]:", text))
    check_nesting(max((token.level for token in tokens), default=0) // 2)
    for token in tokens:
        if token.type == "inline" and token.level == 1:
            _separate_jottings(token)
    yield from html_blocks(PARSER.renderer.render(tokens, PARSER.options, {}))
