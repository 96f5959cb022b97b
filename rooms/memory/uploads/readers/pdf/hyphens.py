"""Join lines, deciding from the document's own words whether a hyphen at a line's end belongs to the word."""

import re
from itertools import pairwise

from loomworks.language.numbers import NUMBER_WORDS
from rooms.memory.uploads.readers import wording

WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
BROKEN = re.compile(r"([^\W\d_]+)[-‐\xad]$")
OPEN_ADDRESS = re.compile(r"https?://\S*(?:[-_=]|://)$")
PREFIXES = {"self", "non", "well", "cross", "half", "anti", *NUMBER_WORDS}
ENDING = re.compile(r"(?:\w{0,4}(?:tion|sion|ment|ity|ness|ance|ence|ible|ous|ture|tive)|.?ing|.?ed|ly)s?")


class Joiner:
    def __init__(self, lines: list[str]) -> None:
        self.words: set[str] = set()
        breaks = []
        for before, line in pairwise(["", *lines]):
            words = WORD.findall(line.lower())
            if (head := BROKEN.search(before[-40:])) and words:
                breaks.append(head[1].lower() + words.pop(0))
            self.words.update(words[:-1] if BROKEN.search(line[-40:]) else words)
        # A document is hyphenated if a broken word turns up whole, or more lines end in a hyphen than chance explains.
        within_lines = sum(line[:-1].count("-") for line in lines)
        self.has_spaced_dashes = any(" - " in line for line in lines)
        self.hyphenated = any(word in self.words for word in breaks) or len(breaks) > 2 + within_lines / 3

    def join(self, lines: list[str]) -> str:
        text = lines[0]
        for line in lines[1:]:
            head, tail = BROKEN.search(text[-40:]), WORD.match(line)
            ends_in_dash = text.endswith(("-", "—")) and text[-2:-1].isalnum() and not head
            if ends_in_dash or self._is_a_sign(text, line) or OPEN_ADDRESS.search(text[-300:]):
                text += line
            elif head and tail and tail[0] not in {"and", "or"}:
                soft = text.endswith("\xad") or self._is_one_word(head[1], tail[0])
                text = (text[:-1] if soft else text) + line
            else:
                text = text + line if head and not tail else wording.join_lines(text.rstrip(), line)
        return text

    def _is_a_sign(self, text: str, line: str) -> bool:
        """A minus that the margin parted from its figure, and not a dash. After a dash, a line keeps its space."""
        if not text.endswith((" -", " −", " --")) or text.rstrip("-− ")[-1:].isdigit():
            return False
        return line[0].isdigit() or (line[0].islower() and not self.has_spaced_dashes)

    def _is_one_word(self, head: str, tail: str) -> bool:
        if tail[0].isupper() and not head.isupper():
            return False
        head, tail = head.lower(), tail.lower()
        if head + tail in self.words:
            return True
        if f"{head}-{tail}" in self.words or head in PREFIXES:
            return False
        known = [len(part) > 2 and part in self.words for part in (head, tail)]
        return not all(known) if self.hyphenated else bool(ENDING.fullmatch(tail))
